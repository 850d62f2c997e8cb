# How papers write metrics. Case, spaces and punctuation don't matter, and the name itself always matches.
#   says:    phrases that mean it anywhere
#   heads:   short forms that mean it only in a table's header or row label
#   refines: the general metrics that it wins over when both are written ("ROUGE-1 F1", "sentence accuracy")
#   or:      the names to use instead, where a closed vocabulary lacks this one
#   range:   the largest value that it can take, where that isn't 100; null for none

# Classification and labelling
Accuracy:
  says: [accuracies, acc, accu, accuracy score, percent correct]
F1:
  says: [F1 score, F1 scores, F-score, F-scores, F-measure, F1 measure, Fβ=1, FB1, micro F1, F1 micro, span F1]
  heads: [F, Mi-F1, Micro-F]
Macro-F1: {says: [F1 macro, macro-averaged F1, macro F-score], heads: [Ma-F1, Macro-F], refines: [F1], or: [F1]}
Weighted F1: {says: [weighted-average F1], heads: [W-F1], refines: [F1], or: [F1]}
F0.5: {refines: [F1]}
Precision: {heads: [P, Prec, Pre, Pr, LP]}
Recall: {says: [sensitivity], heads: [R, Rec, Re, Sens, LR]}
Specificity: {heads: [Spec]}
Overall-Accuracy:
  says: [sentence accuracy, sentence acc, sent acc, Sent-Accuracy, sentence-level accuracy, semantic frame accuracy,
         overall acc, semantic accuracy, semantic acc, frame accuracy, sentence-level semantic frame accuracy]
  refines: [Accuracy]
Joint Goal Accuracy: {says: [joint accuracy, JGA, joint acc], refines: [Accuracy]}
Balanced Accuracy: {heads: [BAcc], refines: [Accuracy]}
Error Rate: {says: [error rates, test error, classification error, percentage error], heads: [Error, Err, Errors], refines: [Accuracy]}
Top-1 Accuracy: {says: [top-1, top-1 acc, acc@1], refines: [Accuracy], or: [Accuracy]}
Top-5 Accuracy: {says: [top-5, top-5 acc, acc@5], refines: [Accuracy]}
Top-1 Error: {says: [top-1 err, top-1 error rate, top-1 error rates], refines: [Error Rate, Top-1 Accuracy], or: [Error Rate]}
Top-5 Error: {says: [top-5 err, top-5 error rate, top-5 error rates], refines: [Error Rate, Top-5 Accuracy]}
AUC: {says: [AUROC, ROC-AUC, AUC-ROC, area under the curve, area under the ROC curve]}
AUPRC: {says: [PR-AUC, AUPR, AUC-PR]}
Matthews Correlation Coefficient (MCC):
  says: [Matthews correlation, Matthew's corr, Matthews corr, Matthews]
  heads: [MC, Matt]
Spearman Correlation:
  says: [Spearman, Spearmanr, Spearman's, Spearman's rank correlation, Spearman corr, Spearman's rho, Spearman correlations]
  heads: [SCC, SC, ρ, Spear, SRCC]
Pearson Correlation: {says: [Pearson, Pearsonr, Pearson's, Pearson's r, Pearson corr, Pearson correlation coefficient], heads: [PCC, PC, PLCC]}
Kendall's Tau: {says: [Kendall], heads: [τ]}
Cohen's Kappa: {says: [kappa], heads: [κ, QWK]}
AVG: {heads: [Average, Ave, Mean, Geometric mean]}

# Parsing, question answering and clustering
Labeled Attachment Score: {says: [LAS, labelled attachment score]}
Unlabeled Attachment Score: {says: [UAS, unlabelled attachment score]}
Smatch: {refines: [F1]}
MUC F1: {refines: [F1]}
MUC Precision: {says: [MUC P, MUC Prec], refines: [Precision]}
MUC Recall: {says: [MUC R, MUC Rec], refines: [Recall]}
B-Cubed F1: {says: [B3 F1], refines: [F1]}
B-Cubed Precision: {says: [B3 Precision, B-Cubed P, B-Cubed Prec, B3 P, B3 Prec], refines: [Precision]}
B-Cubed Recall: {says: [B3 Recall, B-Cubed R, B-Cubed Rec, B3 R, B3 Rec], refines: [Recall]}
CEAF F1: {says: [CEAFφ4 F1, CEAFe F1], refines: [F1]}
CEAF Precision: {says: [CEAFφ4 Precision, CEAFe Precision, CEAF P, CEAF Prec, CEAFφ4 P, CEAFφ4 Prec, CEAFe P, CEAFe Prec], refines: [Precision]}
CEAF Recall: {says: [CEAFφ4 Recall, CEAFe Recall, CEAF R, CEAF Rec, CEAFφ4 R, CEAFφ4 Rec, CEAFe R, CEAFe Rec], refines: [Recall]}
Exact Match (EM): {says: [exact match accuracy], heads: [Exact], refines: [Accuracy]}
Execution Accuracy: {heads: [EX, Exec], refines: [Accuracy]}
Paired F-Score: {says: [F-Score (F-S), paired F1], heads: [F-S], refines: [F1]}
V-Measure (V-M): {}
Fuzzy B-Cubed (FBC): {says: [fuzzy B3]}
Fuzzy normalized mutual information (FNMI): {says: [fuzzy NMI, fuzzy normalised mutual information], refines: [NMI]}
NMI: {says: [normalized mutual information]}
ARI: {says: [adjusted Rand index]}
Pass@1: {}
Pass@10: {}
Pass@100: {}

# Generation
BLEU: {says: [BLEU score, BLEU scores, SacreBLEU], refines: [Accuracy], or: [BLEU-4]}
BLEU-1: {heads: [B-1, B@1], refines: [BLEU]}
BLEU-2: {heads: [B-2, B@2], refines: [BLEU]}
BLEU-3: {heads: [B-3, B@3], refines: [BLEU]}
BLEU-4: {heads: [B-4, B@4], refines: [BLEU], or: [BLEU]}
ROUGE-1: {heads: [R-1, RG-1, R1-F], refines: [F1, Recall, Precision]}
ROUGE-2: {heads: [R-2, RG-2, R2-F], refines: [F1, Recall, Precision]}
ROUGE-3: {heads: [R-3, RG-3], refines: [F1, Recall, Precision]}
ROUGE-L: {says: [ROUGE-Lsum], heads: [R-L, RG-L, RL-F, R-Lsum], refines: [F1, Recall, Precision]}
ROUGE-SU4: {heads: [R-SU4, R-SU], refines: [F1, Recall, Precision]}
METEOR: {heads: [MTR, MET]}
NIST-2: {heads: [N-2], range: null}
NIST-4: {heads: [N-4], range: null}
TER: {says: [translation edit rate, translation error rate], refines: [Error Rate], range: null}
chrF: {}
chrF++: {}
COMET: {}
BLEURT: {}
BERTScore: {heads: [BERT-S, BS, BERTSc], refines: [F1]}
BARTScore: {}
MoverScore: {}
CIDEr: {says: [CIDEr-D], range: null}
SPICE: {}
SARI: {}
Distinct-1: {heads: [Dist-1, Div-1, D-1]}
Distinct-2: {heads: [Dist-2, Div-2, D-2]}
Entropy-4: {heads: [E-4, Ent-4]}
Perplexity: {says: [perplexities, PPL, PPLs], heads: [Perp, PP, PPLX], range: null}
Bits per Character (BPC): {says: [bits per char, bits/char]}
Bits per Dimension: {says: [bits/dim, BPD]}
Negative Log-Likelihood (NLL): {range: null}

# Ranking and regression
MRR: {says: [mean reciprocal rank]}
MRR@10: {}
Mean Rank: {heads: [MR], range: null}
Hits@1: {heads: [H@1, Hit@1]}
Hits@3: {heads: [H@3, Hit@3]}
Hits@10: {heads: [H@10, Hit@10]}
Recall@1: {heads: [R@1], refines: [Recall]}
Recall@5: {heads: [R@5], refines: [Recall]}
Recall@10: {heads: [R@10], refines: [Recall]}
NDCG: {}
NDCG@10: {}
RMSE: {says: [root mean squared error, root mean square error], range: null}
MSE: {says: [mean squared error], range: null}
MAE: {says: [mean absolute error], range: null}
MAPE: {range: null}

# Vision
mAP: {says: [mean average precision, mean AP], refines: [Precision]}
AP: {says: [average precision], refines: [Precision]}
AP50: {says: [AP@0.5, mAP@0.5, AP@50, mAP50], refines: [AP, mAP]}
AP75: {says: [AP@0.75, mAP@0.75, AP@75], refines: [AP, mAP]}
AP Small: {heads: [APS], refines: [AP]}
AP Medium: {heads: [APM], refines: [AP]}
AP Large: {heads: [APL], refines: [AP]}
Box AP: {heads: [APbox, APbb, APb, bbox AP], refines: [AP]}
Mask AP: {heads: [APmask, APmk], refines: [AP]}
Box AP50: {heads: [APbox50, APbb50, APb50, AP50box], refines: [AP]}
Box AP75: {heads: [APbox75, APbb75, APb75, AP75box], refines: [AP]}
Mask AP50: {heads: [APmask50, APmk50, APm50, AP50mask], refines: [AP]}
Mask AP75: {heads: [APmask75, APmk75, APm75, AP75mask], refines: [AP]}
mIoU: {says: [mean IoU, mean intersection over union, mean IU], refines: [IoU]}
IoU: {says: [intersection over union, Jaccard]}
Pixel Accuracy: {says: [pixel acc, pixAcc], refines: [Accuracy]}
Dice: {says: [Dice score, Dice coefficient, DSC]}
Panoptic Quality (PQ): {}
PSNR: {says: [peak signal-to-noise ratio]}
SSIM: {says: [structural similarity]}
LPIPS: {}
FID: {says: [Fréchet inception distance], range: null}
Inception Score: {heads: [IS], range: null}
Rank-1: {says: [rank-1 accuracy], refines: [Accuracy]}
Rank-5: {says: [rank-5 accuracy], refines: [Accuracy]}
MOTA: {}
IDF1: {}
PCK: {says: [PCKh]}
MPJPE: {range: null}
End-Point Error (EPE): {range: null}
Abs Rel: {says: [absolute relative error]}
Sq Rel: {says: [squared relative error]}
RMSE log: {refines: [RMSE]}
Delta-1: {heads: [δ<1.25, δ1]}
Delta-2: {heads: [δ<1.25², δ2]}
Delta-3: {heads: [δ<1.25³, δ3]}

# Speech and audio
Word Error Rate (WER): {says: [word error rates, WERs], refines: [Error Rate], range: null}
Character Error Rate (CER): {says: [character error rates, CERs], refines: [Error Rate], range: null}
Phone Error Rate: {says: [phoneme error rate, phone error rates, phoneme error rates], heads: [PER], refines: [Error Rate]}
Equal Error Rate (EER): {says: [EERs], refines: [Error Rate]}
Diarization Error Rate (DER): {refines: [Error Rate]}
minDCF: {}
MOS: {says: [mean opinion score, mean opinion scores]}
PESQ: {}
STOI: {}
CSIG: {}
CBAK: {}
COVL: {}
SDR: {says: [SDRi]}
SI-SDR: {says: [SI-SNR, SI-SDRi, SI-SNRi]}
Mel-Cepstral Distortion (MCD): {}
