# Well-known benchmarks, by the task that they serve. One that serves several is listed under each, its usual
# task first. A name's year or version and its language are read from the name, so that "CoNLL03" matches
# "CoNLL-2003 - English", and so does a bare "CoNLL" where the rest of the paper settles it.
#   says:    other names of the corpus
#   heads:   short or common words that stand for it only in a table, in a paper on its task
#   language: what it is in, where that isn't English or in its name; `several` for one that has a part in each
#   means:   names that stand for this very version of it
#   metrics: what it is usually measured by, where that isn't the task's first; in the order that a/b cells have
#   subsets: its customary parts and how they are written, the usual one first
#   yearly:  a campaign that has a new edition each year

Language Modeling:
  Penn Treebank (PTB):
    says: [Penn Tree Bank, PTB-WSJ, PTB-SD, WSJ, Wall Street Journal]
  WikiText-2: {says: [WT]}
  WikiText-103: {}
  Google Billion Word: {says: [Billion Word, One Billion Word, Billion Words, 1B Word, LM1B, GBW]}
  enwik8: {says: [enwiki8, Hutter Prize], metrics: [Bits per Character (BPC)]}
  text8: {metrics: [Bits per Character (BPC)]}
  LAMBADA: {metrics: [Accuracy]}
  PG-19: {}
Named Entity Recognition (NER):
  CoNLL-2003 - English: {}
  CoNLL-2003 - German: {}
  CoNLL-2002 - Spanish: {}
  CoNLL-2002 - Dutch: {}
  CoNLL++: {says: [CoNLLpp]}
  OntoNotes v5 - English: {means: [CoNLL-2012]}
  OntoNotes v4 - Chinese: {}
  WNUT-16 - English: {}
  WNUT-17 - English: {}
  Weibo - Chinese: {}
  Resume - Chinese: {}
  MSRA - Chinese: {}
  BC5CDR: {}
  NCBI: {says: [NCBI-disease]}
  JNLPBA: {}
  Ritter Twitter: {heads: [Twitter, Ritter]}
  Genia: {}
  ACE 2004: {}
  ACE 2005: {}
  Few-NERD: {}
  WikiAnn: {language: several}
  BC2GM: {}
  BC4CHEMD: {}
Part-of-Speech (POS) Tagging:
  Penn Treebank (PTB): {}
  Genia: {}
  Ritter Twitter: {}
  Universal Dependencies: {says: [UD], language: several}
Text Chunking:
  CoNLL-2000: {}
Combinatory Categorial Grammar (CCG) Supertagging:
  CCGBank: {}
Dependency Parsing:
  Penn Treebank (PTB): {}
  Chinese Treebank (CTB): {says: [Chinese Penn Treebank, Penn Chinese Treebank, Chinese PTB], language: zh}
  Universal Dependencies: {}
  CoNLL-2009: {language: several}
Constituency Parsing:
  Penn Treebank (PTB): {}
  Chinese Treebank (CTB): {}
  SPMRL: {language: several}
Semantic Role Labeling:
  CoNLL-2005: {}
  CoNLL-2009: {}
  OntoNotes v5 - English: {}
Coreference Resolution:
  OntoNotes v5 - English: {}
  WSC: {metrics: [Accuracy]}
Semantic Parsing:
  Spider: {}
  WikiSQL: {}
Entity Typing:
  Open Entity: {}
  FIGER: {}
Entity Linking:
  AIDA: {says: [AIDA-CoNLL]}
Relation Classification:
  TACRED: {}
  FewRel: {metrics: [Accuracy]}
  DocRED: {}
  SemEval 2010 Task 8: {}
  New York Times (NYT): {}
  ACE 2005: {}
Event Extraction:
  ACE 2005: {}
Word Sense Induction:
  SemEval 2010 Task 14: {metrics: [Paired F-Score, V-Measure (V-M)]}
  SemEval 2013 Task 13: {metrics: [Fuzzy B-Cubed (FBC), Fuzzy normalized mutual information (FNMI)]}
Word Sense Disambiguation:
  WiC: {metrics: [Accuracy]}
Grammatical Error Correction:
  CoNLL-2014: {}
  BEA-2019: {}
  JFLEG: {}
Machine Translation:
  WMT: {says: [newstest], yearly: true}
  IWSLT: {yearly: true}
  NIST MT: {says: [NIST OpenMT], yearly: true}
  Multi30K: {}
  NIST MT02: {means: [MT02, NIST02]}
  NIST MT03: {means: [MT03, NIST03]}
  NIST MT04: {means: [MT04, NIST04]}
  NIST MT05: {means: [MT05, NIST05]}
  NIST MT06: {means: [MT06, NIST06]}
  NIST MT08: {means: [MT08, NIST08]}
  FLORES: {}
Summarization:
  CNN/DailyMail: {says: [CNN/DM, CNN and Daily Mail, DailyMail, CNN & DailyMail]}
  XSum: {says: [Extreme Summarization, BBC XSum]}
  Gigaword: {says: [Gigawords]}
  New York Times (NYT): {says: [NY Times, NYT50]}
  Newsroom: {}
  DUC 2004: {}
  Multi-News: {}
  WikiHow: {}
  Reddit TIFU: {says: [TIFU]}
  BIGPATENT: {}
  arXiv: {}
  PubMed: {}
  AESLC: {}
  BillSum: {}
  SAMSum: {}
  LCSTS: {language: zh}
Question Answering:
  SQuAD 1.1: {says: [Stanford Question Answering Dataset], metrics: [F1, Exact Match (EM)]}
  SQuAD 2.0: {metrics: [F1, Exact Match (EM)]}
  CoQA: {}
  QuAC: {}
  ReCoRD: {}
  NewsQA: {}
  SearchQA: {}
  NarrativeQA: {metrics: [ROUGE-L]}
  WikiQA: {metrics: [mAP, MRR]}
  TrecQA: {metrics: [mAP, MRR]}
  WikiHop: {metrics: [Accuracy]}
  MLQA: {language: several}
  XQuAD: {language: several}
  TyDi QA: {language: several}
  TriviaQA: {metrics: [Exact Match (EM)]}
  Natural Questions (NQ): {metrics: [Exact Match (EM)]}
  WebQuestions: {metrics: [Exact Match (EM)]}
  HotpotQA: {}
  DROP: {}
  MultiRC: {}
  RACE: {metrics: [Accuracy]}
  CBT-NE: {says: [CBTest NE], metrics: [Accuracy]}
  CBT-CN: {says: [CBTest CN], metrics: [Accuracy]}
  DREAM: {metrics: [Accuracy]}
  BoolQ: {metrics: [Accuracy]}
  OpenBookQA: {says: [OBQA], metrics: [Accuracy]}
  ELI5: {metrics: [ROUGE-L]}
Question Generation:
  SQuAD 1.1: {}
Dialogue Generation:
  ConvAI2: {}
  Persona-Chat: {}
  Wizard of Wikipedia: {}
  EmpatheticDialogues: {}
  Dailydialog (DyDA): {}
Response Generation:
  DSTC7: {}
Data-to-Text Generation:
  WebNLG: {}
  ToTTo: {}
Code Generation:
  HumanEval: {}
  MBPP: {}
Dialogue Act Classification:
  Switchboard Dialog Act Corpus (SWDA): {says: [Switchboard, SWBD, SWBD-DAMSL]}
  ICSI Meeting Recorder Dialog Act Corpus (MRDA): {says: [ICSI, Meeting Recorder]}
  Dailydialog (DyDA): {}
  MapTask: {}
Dialogue State Tracking:
  MultiWOZ 2.0: {}
  MultiWOZ 2.1: {}
Intent Detection and Slot Filling:
  ATIS: {says: [Airline Travel Information System, Airline Travel Information Systems]}
  SNIPS: {says: [SNIPS-NLU]}
Natural Language Inference (NLI):
  MNLI:
    says: [MultiNLI]
    subsets: {matched: [m], mismatched: [mm]}
  SNLI: {}
  QNLI: {}
  RTE: {}
  WNLI: {}
  XNLI: {language: several}
  ANLI: {}
  SciTail: {}
  AX: {metrics: [Matthews Correlation Coefficient (MCC)]}
Paraphrase Detection:
  MRPC: {metrics: [F1, Accuracy]}
  QQP: {says: [Quora Question Pairs], metrics: [F1, Accuracy]}
  PAWS: {metrics: [Accuracy]}
Text Similarity:
  STS-B: {says: [STS Benchmark, STS]}
  SICK-R: {}
  SemEval STS12: {means: [STS12, STS 2012]}
  SemEval STS13: {means: [STS13, STS 2013]}
  SemEval STS14: {means: [STS14, STS 2014]}
  SemEval STS15: {means: [STS15, STS 2015]}
  SemEval STS16: {means: [STS16, STS 2016]}
Linguistic Acceptability:
  CoLA: {}
Sentiment Analysis:
  SST-2: {says: [Stanford Sentiment Treebank]}
  SST-5: {means: [SST-1, SST-fine]}
  IMDb: {}
  Yelp: {}
  Yelp Polarity: {says: [Yelp-2, Yelp-bi, Yelp binary], heads: [Yelp P]}
  Yelp Full: {says: [Yelp-5], heads: [Yelp F]}
  Amazon Polarity: {says: [Amazon-2], heads: [Amz P, Amazon P]}
  Amazon Full: {says: [Amazon-5], heads: [Amz F, Amazon F]}
  Movie Review: {heads: [MR]}
  Customer Review: {heads: [CR]}
  MPQA: {}
Aspect-Based Sentiment Analysis:
  SemEval-2014 Restaurants: {says: [Rest14, Res14, 14res], heads: [Restaurant, Restaurants]}
  SemEval-2014 Laptops: {says: [Lap14, 14lap], heads: [Laptop, Laptops]}
Emotion Recognition:
  IEMOCAP: {}
  MELD: {}
Text Classification:
  AG News: {says: [AG's News], heads: [AG]}
  DBpedia: {heads: [DBP]}
  Yahoo Answers: {heads: [Yahoo, Yah A]}
  TREC: {says: [TREC-6]}
  Subj: {}
  Ohsumed: {}
  RCV1: {}
  20 Newsgroups: {says: [20NG, 20News]}
Fact Verification:
  FEVER: {}
Commonsense Reasoning:
  SWAG: {}
  HellaSwag: {}
  PIQA: {}
  WinoGrande: {}
  CommonsenseQA: {says: [CSQA]}
  COPA: {}
Mathematical Reasoning:
  GSM8K: {}
  SVAMP: {}
Multitask Language Understanding:
  MMLU: {}
Information Retrieval:
  MS MARCO: {}
  BEIR: {metrics: [NDCG@10]}
  Natural Questions (NQ): {}

Image Classification:
  ImageNet: {says: [ILSVRC, ILSVRC-2012, ImageNet-1K, IN-1K], metrics: [Top-1 Accuracy, Top-5 Accuracy]}
  Tiny ImageNet: {}
  miniImageNet: {}
  tieredImageNet: {}
  CIFAR-10: {}
  CIFAR-100: {}
  MNIST: {}
  Fashion-MNIST: {}
  SVHN: {}
  STL-10: {}
  CUB-200-2011: {says: [CUB]}
  Stanford Cars: {says: [Cars]}
  Oxford Flowers: {says: [Flowers, Flowers-102, Oxford Flowers-102]}
  Oxford-IIIT Pets: {says: [Pets, Oxford Pets]}
  Food-101: {says: [Food101]}
  FGVC Aircraft: {says: [Aircraft]}
  Caltech-101: {}
  Describable Textures (DTD): {}
  SUN397: {}
  EuroSAT: {}
  iNaturalist: {says: [iNat]}
  Places365: {}
Object Detection:
  COCO: {says: [MS COCO, Microsoft COCO], metrics: [AP]}
  PASCAL VOC 2007: {says: [VOC]}
  PASCAL VOC 2012: {}
  LVIS: {metrics: [AP]}
  KITTI: {}
  nuScenes: {}
  CrowdHuman: {metrics: [AP]}
Instance Segmentation:
  COCO: {}
  LVIS: {}
Semantic Segmentation:
  Cityscapes: {}
  ADE20K: {}
  PASCAL VOC 2012: {}
  PASCAL Context: {}
  CamVid: {}
  S3DIS: {}
Panoptic Segmentation:
  COCO: {}
  Cityscapes: {}
Pose Estimation:
  COCO: {}
  MPII: {metrics: [PCK]}
  Human3.6M: {metrics: [MPJPE]}
Depth Estimation:
  NYU Depth v2: {says: [NYUD]}
  KITTI: {}
Optical Flow Estimation:
  Sintel: {}
  KITTI: {}
Person Re-Identification:
  Market-1501: {}
  DukeMTMC-reID: {says: [DukeMTMC]}
Face Recognition:
  LFW: {}
Action Recognition:
  Kinetics-400: {}
  Kinetics-600: {}
  UCF101: {}
  HMDB51: {}
Point Cloud Classification:
  ModelNet40: {}
Image Generation:
  CIFAR-10: {}
  ImageNet: {}
  CelebA: {}
  FFHQ: {}
  LSUN: {}
Image Super-Resolution:
  Set5: {}
  Set14: {}
  BSD100: {says: [B100]}
  Urban100: {}
  Manga109: {}
Image Captioning:
  COCO: {}
  Flickr30k: {}
Image-Text Retrieval:
  Flickr30k: {}
  COCO: {}
Visual Question Answering:
  VQA v2: {}
  GQA: {}

Speech Recognition:
  LibriSpeech:
    subsets: {clean: [], other: []}
  TIMIT: {metrics: [Phone Error Rate]}
  Wall Street Journal (WSJ): {}
  Switchboard: {says: [SWBD, SWB]}
  CallHome: {heads: [CH, CHM]}
  AISHELL-1: {language: zh, metrics: [Character Error Rate (CER)]}
  TED-LIUM: {}
  AMI: {}
  Common Voice: {language: several}
Speech Translation:
  MuST-C: {}
  CoVoST 2: {}
Speech Synthesis:
  LJSpeech: {}
  VCTK: {}
Speech Separation:
  WSJ0-2mix: {}
Speaker Verification:
  VoxCeleb1: {}
  VoxCeleb2: {}
Keyword Spotting:
  Speech Commands: {}
Audio Classification:
  AudioSet: {metrics: [mAP]}
  ESC-50: {}

Node Classification:
  Cora: {}
  CiteSeer: {}
  PubMed: {}
  ogbn-arxiv: {}
  ogbn-products: {}
Graph Classification:
  MUTAG: {}
  PROTEINS: {}
Link Prediction:
  FB15k: {}
  FB15k-237: {}
  WN18: {}
  WN18RR: {}
  YAGO3-10: {}
Recommendation:
  MovieLens: {}
