# Systems that tables name without a citation.

# Someone else's, unless the paper's title has the name.
models: [
  ALBERT, AlexNet, BART, BERT, BM25, CLIP, Conformer, ConvNeXt, ConvS2S, DeBERTa, DeiT, DenseNet, DETR,
  EfficientNet, ELECTRA, ELMo, Faster R-CNN, Flair, GoogLeNet, GPT, GraphSAGE, HuBERT, Inception, LLaMA,
  Chinchilla, Claude, Falcon, Gemini, Gemma, Gopher, MASS, Mistral, OPT, PaLM, PEGASUS, Qwen, SpanBERT, UniLM,
  Mask R-CNN, MobileNet, OpenAI GPT, ResNet, ResNeXt, RetinaNet, RoBERTa, SSD, Swin, T5, U-Net, VGG, ViT,
  wav2vec, Whisper, Wide ResNet, XGBoost, XLM, XLNet, YOLO,
]

# Anyone's: usually a baseline, but authors also name their own systems so.
architectures: [
  Bicubic, CNN, CRF, CTC, DNN, fastText, FFNN, GAT, GCN, GloVe, GRU, HMM, kNN, LDA, Logistic Regression, LSTM, MLP,
  Naive Bayes, Random Forest, RNN, Seq2Seq, SVM, TF-IDF, Transformer, word2vec,
]
