# How papers write tasks.
#   says:    phrases that mean it anywhere; the name itself always matches
#   heads:   short forms that mean it only in a table's header, row label or caption
#   metrics: what it is measured by, the usual one first
#   or:      the names to use instead, where a closed vocabulary lacks this one
#   columns: headers that stand for a metric in this task alone
#   classes: labels that are scored on their own, each on its part of the test set

Named Entity Recognition (NER):
  says: [entity recognition, named entity tagging, name tagging, entity extraction]
  metrics: [F1, Precision, Recall, Macro-F1]
  classes: [PER, LOC, ORG, MISC, GPE, Person, Location, Organization]
Part-of-Speech (POS) Tagging:
  says: [POS tagging, part-of-speech, POS tagger, PoS tags]
  heads: [POS]
  metrics: [Accuracy, F1, Error Rate]
Text Chunking:
  says: [chunking, shallow parsing]
  heads: [chunk]
  metrics: [F1, Precision, Recall]
Combinatory Categorial Grammar (CCG) Supertagging:
  says: [supertagging, CCG]
  metrics: [Accuracy]
Dependency Parsing:
  says: [dependency parser, dep parsing, dep parse]
  heads: [dep, dependency, parsing]
  metrics: [Labeled Attachment Score, Unlabeled Attachment Score]
Constituency Parsing:
  says: [constituency parser, constituent parsing, phrase structure parsing]
  heads: [parsing]
  metrics: [F1, Precision, Recall, Exact Match (EM)]
AMR Parsing: {metrics: [Smatch, F1]}
Semantic Parsing: {says: [text-to-SQL], metrics: [Accuracy, Exact Match (EM), Execution Accuracy, F1]}
Semantic Role Labeling: {says: [SRL, semantic role labelling], metrics: [F1, Precision, Recall]}
Coreference Resolution: {heads: [coref, coreference], metrics: [F1, Precision, Recall, Accuracy]}
Word Segmentation: {says: [CWS], metrics: [F1, Precision, Recall]}
Entity Typing: {says: [entity type classification], metrics: [F1, Precision, Recall, Macro-F1, Accuracy]}
Entity Linking: {says: [entity disambiguation], metrics: [Accuracy, F1, Precision, Recall, Macro-F1]}
Relation Classification: {says: [relation extraction], metrics: [F1, Precision, Recall, Macro-F1, AUC, Accuracy]}
Event Extraction: {says: [event detection], metrics: [F1, Precision, Recall]}
Word Sense Induction:
  says: [WSI, sense induction]
  metrics: [Paired F-Score, V-Measure (V-M), Fuzzy B-Cubed (FBC), Fuzzy normalized mutual information (FNMI), AVG, F1, NMI]
  columns:
    Paired F-Score: [F-score, FS]
Word Sense Disambiguation: {says: [WSD], metrics: [F1, Accuracy]}
Grammatical Error Correction: {says: [GEC], metrics: [F0.5, Precision, Recall]}
Language Modeling:
  says: [language modelling]
  heads: [LM]
  metrics: [Perplexity, Bits per Character (BPC), Negative Log-Likelihood (NLL)]
Machine Translation:
  says: [translation, NMT]
  heads: [MT]
  metrics: [BLEU, TER, METEOR, chrF, chrF++, COMET, BLEURT, BLEU-4, Perplexity]
Summarization:
  says: [summarisation, headline generation, summarizer]
  metrics: [ROUGE-1, ROUGE-2, ROUGE-L, ROUGE-3, ROUGE-SU4, BERTScore, METEOR, Perplexity, MoverScore, BARTScore, BLEU]
Question Answering:
  says: [reading comprehension, machine comprehension, QA, MRC]
  metrics: [F1, Exact Match (EM), Accuracy, ROUGE-1, ROUGE-2, ROUGE-L, Perplexity, MRR, mAP]
Question Generation: {heads: [QG], metrics: [BLEU-4, METEOR, ROUGE-L, BLEU, BLEU-1, BLEU-2, BLEU-3]}
Dialogue Generation:
  says: [dialog generation, dialogue response generation, conversational response, open-domain dialogue]
  metrics: [Perplexity, F1, BLEU, Distinct-1, Distinct-2, Hits@1]
  or: [Response Generation]
Response Generation:
  or: [Dialogue Generation]
  metrics: [BLEU-4, NIST-4, METEOR, BLEU, BLEU-2, NIST-2, Distinct-1, Distinct-2, Perplexity, ROUGE-L]
Data-to-Text Generation: {says: [table-to-text, graph-to-text], metrics: [BLEU, METEOR, ROUGE-L, CIDEr, TER]}
Text Simplification: {says: [sentence simplification], metrics: [SARI, BLEU]}
Code Generation: {says: [program synthesis], metrics: [Pass@1, Pass@10, Pass@100, BLEU, Accuracy]}
Dialogue Act Classification:
  says: [dialogue act, dialog act, dialogue acts, dialog acts, DA classification, DA recognition]
  metrics: [Accuracy, F1, Macro-F1]
Dialogue State Tracking: {says: [dialog state tracking, DST], metrics: [Joint Goal Accuracy, Accuracy]}
Intent Detection and Slot Filling:
  says: [intent detection, slot filling, intent classification, spoken language understanding, SLU, slot tagging]
  metrics: [F1, Accuracy, Overall-Accuracy, Error Rate, Precision, Recall]
  columns:
    Overall-Accuracy: [sentence, sent, sen, overall, semantic frame, frame, joint]
    F1: [slot, slots, slot filling, SF]
    Accuracy: [intent, intents, intent detection, ID]
Natural Language Inference (NLI): {says: [textual entailment], heads: [entailment], metrics: [Accuracy, Matthews Correlation Coefficient (MCC), F1]}
Paraphrase Detection: {says: [paraphrase identification], metrics: [F1, Accuracy], or: [Text Similarity]}
Text Similarity:
  says: [semantic textual similarity, sentence similarity, semantic similarity]
  metrics: [Spearman Correlation, Pearson Correlation, Accuracy]
Linguistic Acceptability: {metrics: [Matthews Correlation Coefficient (MCC), Accuracy]}
Aspect-Based Sentiment Analysis:
  says: [ABSA, aspect-level sentiment, aspect-based sentiment, aspect sentiment]
  metrics: [Accuracy, Macro-F1, F1]
  or: [Sentiment Analysis]
Sentiment Analysis:
  says: [sentiment classification]
  heads: [sentiment]
  metrics: [Accuracy, F1, Macro-F1, Error Rate]
  or: [Text Classification]
Emotion Recognition: {says: [emotion classification], metrics: [Accuracy, Weighted F1, F1, Macro-F1]}
Text Classification:
  says: [document classification, sentence classification, topic classification, text categorization]
  metrics: [Accuracy, Error Rate, F1, Macro-F1, Precision, Recall]
Fact Verification: {says: [fact checking], metrics: [Accuracy, F1]}
Commonsense Reasoning: {metrics: [Accuracy]}
Mathematical Reasoning: {says: [math word problems, arithmetic reasoning], metrics: [Accuracy]}
Multitask Language Understanding: {metrics: [Accuracy, F1, AVG]}
Information Retrieval:
  says: [passage retrieval, document retrieval, passage ranking, dense retrieval]
  metrics: [MRR@10, NDCG@10, MRR, NDCG, mAP, Recall@1, Recall@5, Recall@10, Recall, Accuracy]

Image Classification:
  says: [image recognition, visual recognition, object recognition]
  heads: [classification]
  metrics: [Accuracy, Top-1 Accuracy, Top-5 Accuracy, Error Rate, Top-1 Error, Top-5 Error, AUC, mAP]
Object Detection:
  says: [object detector, object detectors]
  heads: [detection]
  metrics: [mAP, AP, AP50, AP75, AP Small, AP Medium, AP Large, Box AP, Box AP50, Box AP75]
Instance Segmentation: {metrics: [AP, Mask AP, Mask AP50, Mask AP75, AP50, AP75, AP Small, AP Medium, AP Large, mAP]}
Semantic Segmentation: {says: [scene parsing], heads: [segmentation], metrics: [mIoU, IoU, Pixel Accuracy, Dice]}
Panoptic Segmentation: {metrics: [Panoptic Quality (PQ)]}
Medical Image Segmentation: {metrics: [Dice, IoU, mIoU]}
Pose Estimation: {says: [keypoint detection], metrics: [AP, AP50, AP75, AP Medium, AP Large, PCK, MPJPE]}
Depth Estimation: {metrics: [RMSE, Abs Rel, Sq Rel, RMSE log, Delta-1, Delta-2, Delta-3]}
Optical Flow Estimation: {says: [optical flow], metrics: [End-Point Error (EPE)]}
Object Tracking: {says: [visual tracking], metrics: [MOTA, IDF1, AUC, Precision]}
Person Re-Identification: {says: [re-identification, ReID], metrics: [Rank-1, mAP, Rank-5]}
Face Recognition: {says: [face verification], metrics: [Accuracy]}
Action Recognition: {says: [video classification], metrics: [Accuracy, Top-1 Accuracy, Top-5 Accuracy, mAP]}
Point Cloud Classification: {says: [shape classification], metrics: [Accuracy, Overall-Accuracy]}
Image Generation: {says: [image synthesis], metrics: [FID, Inception Score, Bits per Dimension, Precision, Recall]}
Image Super-Resolution: {says: [super-resolution], metrics: [PSNR, SSIM, LPIPS]}
Image Denoising: {metrics: [PSNR, SSIM]}
Image Deblurring: {says: [deblurring], metrics: [PSNR, SSIM]}
Novel View Synthesis: {says: [view synthesis], metrics: [PSNR, SSIM, LPIPS]}
Image Captioning: {says: [caption generation], metrics: [CIDEr, BLEU-4, METEOR, SPICE, ROUGE-L, BLEU-1, BLEU-2, BLEU-3]}
Image-Text Retrieval: {says: [cross-modal retrieval, image retrieval], metrics: [Recall@1, Recall@5, Recall@10, mAP]}
Visual Question Answering: {metrics: [Accuracy]}
Anomaly Detection: {says: [out-of-distribution detection], metrics: [AUC, AUPRC, F1]}

Speech Recognition:
  says: [ASR, phoneme recognition, phone recognition]
  metrics: [Word Error Rate (WER), Character Error Rate (CER), Phone Error Rate, Error Rate]
Speech Translation: {metrics: [BLEU]}
Speech Synthesis: {says: [text-to-speech, TTS], metrics: [MOS, Mel-Cepstral Distortion (MCD)]}
Speech Enhancement: {metrics: [PESQ, STOI, SI-SDR, CSIG, CBAK, COVL]}
Speech Separation: {says: [source separation], metrics: [SI-SDR, SDR, PESQ]}
Speaker Verification: {says: [speaker recognition], metrics: [Equal Error Rate (EER), minDCF, Accuracy]}
Speaker Diarization: {metrics: [Diarization Error Rate (DER)]}
Keyword Spotting: {metrics: [Accuracy]}
Audio Classification: {says: [audio tagging, sound classification], metrics: [Accuracy, mAP, AUC]}

Node Classification: {metrics: [Accuracy, F1, Macro-F1, AUC]}
Graph Classification: {metrics: [Accuracy, AUC]}
Link Prediction: {says: [knowledge graph completion, knowledge base completion], metrics: [MRR, Hits@1, Hits@3, Hits@10, Mean Rank, AUC, AP]}
Recommendation: {says: [collaborative filtering, recommender systems], metrics: [NDCG@10, Recall@10, Hits@10, NDCG, RMSE, AUC, Recall]}
Time Series Forecasting: {says: [forecasting], metrics: [MSE, MAE, RMSE, MAPE]}
