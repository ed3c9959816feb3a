# The papers' baselines and ablations. Each is a config in this folder with some of its
# [components.cner.model] replaced, and is run with: spacy project run all . --vars.config NAME

bilstm:
  config: tbac
  encoder: &bilstm {"@architectures": spacy-cner.BiLSTM.v1, width: 128, depth: 1}
idcnn:
  config: tbac
  encoder: &idcnn {"@architectures": spacy-cner.IDCNN.v1, width: 128, dilations: [1, 1, 2], repeats: 2}
plain_transformer:
  config: tbac
  encoder: {"@architectures": spacy-cner.PlainTransformer.v1, width: 128, depth: 1, n_heads: 4, hidden_width: 192}
bilstm_trf:
  config: tbac_trf
  encoder: *bilstm
idcnn_trf:
  config: tbac_trf
  encoder: *idcnn

two_transformers:
  config: tbac
  encoder.second: &adapted {"@architectures": spacy-cner.AdaptedTransformer.v1, width: 128, depth: 1, n_heads: 4, hidden_width: 192}
two_bilstms:
  config: tbac
  encoder.first: *bilstm
concatenation:
  config: tbac
  encoder: {"@architectures": spacy-cner.Concatenation.v1, first: *adapted, second: *bilstm}

# The TBAC paper's own sizes, with no lexicon.
paper_resume:
  config: tbac
  embed: {"@architectures": spacy-cner.CharEmbed.v1, width: 256, char_width: 50, bigram_width: 50, lexicon_width: 0}
  encoder.hidden_width: 256
  encoder.first: {<<: *adapted, width: 256, depth: 2, hidden_width: 512}
  encoder.second.width: 256
paper_weibo:
  config: tbac
  embed: {"@architectures": spacy-cner.CharEmbed.v1, width: 128, char_width: 50, bigram_width: 50, lexicon_width: 0}
  encoder.hidden_width: 128
  encoder.first.hidden_width: 256

# WCGAN's branches, each alone.
wgan:
  config: wcgan
  embed: {"@architectures": spacy-cner.WordBranch.v1, width: 128, word_width: 100}
cgan:
  config: wcgan
  embed:
    "@architectures": spacy-cner.CharBranch.v1
    width: 192
    depth: 2
    n_views: 4
    characters: {"@architectures": spacy-cner.CharEmbed.v1, width: 128, char_width: 192, bigram_width: 0, lexicon_width: 0}
