title: spacy-cner
description: Train, export, evaluate and package zh_cner_tbac. See docs/project.md.

vars:
  corpus: msra # or resume, weibo, cluener, tourism, cmeee, sample
  config: tbac # a name in configs/ or configs/variants.yml, or a path
  encoder: google-bert/bert-base-chinese # the TBAC paper's is hfl/chinese-roberta-wwm-ext
  gpu: -1
  vectors: auto # or bert, shipped, random, or anything that paths.char_vectors takes
  steps: 0 # 0 takes the corpus's own number
  version: 0.1.0
  tables: all # or names from scripts/table_rows.py, parted by commas

directories: [downloads, corpus, training, packages]

workflows:
  all: [fetch, convert, configure, train, export, evaluate, package]
  release: [fetch, convert, configure, train, export, evaluate, package, ship]
  tables: [run-tables, write-tables]

# A step with no outputs always runs.
commands:
  - name: fetch
    help: Download the run's assets, or copy them from $CNER_CORPORA, and verify them
    script:
      - python scripts/fetch.py ${vars.corpus} --vectors "${vars.vectors}"

  - name: convert
    help: Write the corpus's splits as DocBins
    script:
      - python scripts/convert.py ${vars.corpus} corpus/${vars.corpus}

  - name: configure
    help: Write the config for this corpus
    script:
      - >-
        python scripts/configure.py ${vars.corpus} ${vars.config} corpus/${vars.corpus}
        training/${vars.corpus}/${vars.config}/config.cfg
        --vectors "${vars.vectors}" --steps ${vars.steps} --encoder "${vars.encoder}"

  - name: train
    help: Train or resume, unless the config, the data and the code are as they were
    script:
      - >-
        python -m spacy_cner fit training/${vars.corpus}/${vars.config}/config.cfg
        --output training/${vars.corpus}/${vars.config} --gpu-id ${vars.gpu} --resume --force
    deps:
      - training/${vars.corpus}/${vars.config}/config.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/${vars.config}/model-best

  - name: export
    help: Export the best checkpoint for ONNX Runtime
    script:
      - >-
        python -m spacy_cner export training/${vars.corpus}/${vars.config}/model-best
        --output training/${vars.corpus}/${vars.config}/exported --force

  - name: evaluate
    help: Score the exported pipeline on the test split
    script:
      - >-
        python -m spacy evaluate training/${vars.corpus}/${vars.config}/exported
        corpus/${vars.corpus}/test.spacy
        --output training/${vars.corpus}/${vars.config}/test.json

  - name: package
    help: Build the package and its wheel under packages/
    script:
      - >-
        python scripts/package.py ${vars.corpus} training/${vars.corpus}/${vars.config}/exported
        training/${vars.corpus}/${vars.config}/test.json packages ${vars.version}

  - name: ship
    help: Replace assets/zh_cner_tbac with the package
    script:
      - python scripts/ship.py packages/zh_cner_tbac-${vars.version}

  - name: run-tables
    help: Train and score each run of the tables that has no file in metrics/
    script:
      - >-
        python scripts/run_tables.py --tables ${vars.tables} --gpu ${vars.gpu}
        --encoder "${vars.encoder}"

  - name: write-tables
    help: Write the tables and the learning curve in docs/results.md from metrics/
    script:
      - python scripts/write_tables.py

# `checksum` is the MD5 that `spacy project assets` reads; the fetch step checks `sha256`.
assets:
  - dest: downloads/msra/dh_msra.zip
    url: https://raw.githubusercontent.com/SophonPlus/ChineseNlpCorpus/a0b781d72158bde242c0626c9e354d2b328865ff/datasets/dh_msra/dh_msra.zip
    checksum: "b06d9c3b2c1511f88dc282eb3a8ba408"
    sha256: "5a0b2e4c543d8a803b138b5488313425cdec26708e323388d37750c6bd35b4e9"
  - dest: downloads/msra/testright1.txt
    url: https://raw.githubusercontent.com/InsaneLife/ChineseNLPCorpus/65fc49b20af96c9f1ae159bef7f04b9e56157fda/NER/MSRA/testright1.txt
    checksum: "b12cf0f22a193cc6e0f9e305e1ec6838"
    sha256: "f7f9ef932d9110dc1265a78c27787f9e6271b2b88d3a27844126276273377f3a"
  - dest: downloads/bert-base-chinese/vocab.txt
    url: https://huggingface.co/google-bert/bert-base-chinese/resolve/8f23c25b06e129b6c986331a13d8d025a92cf0ea/vocab.txt
    checksum: "3b5b76c4aef48ecf8cb3abaafe960f09"
    sha256: "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c"
  - dest: downloads/bert-base-chinese/model.safetensors
    url: https://huggingface.co/google-bert/bert-base-chinese/resolve/8f23c25b06e129b6c986331a13d8d025a92cf0ea/model.safetensors
    checksum: "e6533d8d9f600d72124762bc5c262832"
    sha256: "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"
  - dest: downloads/raw/news_8.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_8_part_1
    checksum: "539dce5d04660a323ebadf54ced3d793"
    sha256: "a6b7560f5a81d1d3c782a671416fb5567284dc3c7c023fcd5a9443fd575ad395"
    extra: true
  - dest: downloads/resume/dev.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/dev.char.bmes
    checksum: "3053f33e3347af60dabc03e5e2a98dd6"
    sha256: "1b0d67153e6e8543e9444936ed1b107bd843078c282533898085e1a9aa293952"
    extra: true
  - dest: downloads/resume/test.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/test.char.bmes
    checksum: "a0b7592d9fc2f254a03d9cf0bf81ba7a"
    sha256: "c4a9f42622819a4b59f66e184d446ebfa89b2f1dbba06e11d70675e59fe7e79b"
    extra: true
  - dest: downloads/resume/train.char.bmes
    url: https://raw.githubusercontent.com/jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/train.char.bmes
    checksum: "badab28955123a81149f5d3148290bf1"
    sha256: "93b9bb0be5dd4730121587f9dc1378de3fbbe55cba1c575edec271f822c27be7"
    extra: true
  - dest: downloads/weibo/weiboNER_2nd_conll.dev
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.dev
    checksum: "1c0d3912fb7162d9c36450efe34dedd4"
    sha256: "e72730d83aac680505280b6301c879b3ba470d29ac308979d48cdc58ee4907cc"
    extra: true
  - dest: downloads/weibo/weiboNER_2nd_conll.test
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.test
    checksum: "8e098069b27c3765726416ecce6b1b01"
    sha256: "faaf6c0ebde5348b935cfd5c89f0f22c9e0779d60667d8b5efbc647b6707d50e"
    extra: true
  - dest: downloads/weibo/weiboNER_2nd_conll.train
    url: https://raw.githubusercontent.com/hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/weiboNER_2nd_conll.train
    checksum: "452359bfc9c5b1a5196b16772e5ff8bb"
    sha256: "4e8954c54ab33b0afc9a8abb85715c47422645cc6d1b49fdb24540f4a427e997"
    extra: true
  - dest: downloads/cluener/dev.json
    url: https://raw.githubusercontent.com/hemingkx/CLUENER2020/4bfd0b5fdd1537558f0c32dd28339af1f337afc9/BERT-CRF/data/clue/test.json
    checksum: "ecf3cf49219eb6a5a32fe958da713f04"
    sha256: "90036b59832e007c45d11eafe5ed80549f58a18a29aaa7fe8b1229622c69ec38"
    extra: true
  - dest: downloads/cluener/train.json
    url: https://raw.githubusercontent.com/hemingkx/CLUENER2020/4bfd0b5fdd1537558f0c32dd28339af1f337afc9/BERT-CRF/data/clue/train.json
    checksum: "f85adee4fb969671db9b1f56e539573f"
    sha256: "b7e9f0802e86943c8af76f8375ae5ed00f15703484092e81579f241db4d0664a"
    extra: true
  - dest: downloads/cmeee/CMeEE_dev.json
    url: https://raw.githubusercontent.com/Z-MU-Z/cmeee/3ba030cadc8055152fabe414c7e1bc94bd74ceb2/data/CBLUEDatasets/CMeEE/CMeEE_dev.json
    checksum: "42778760dcce7b9ada6e290f7b2a59c2"
    sha256: "bbe6be016bdb1a418362507024902b70587b951a884cf4a96a6d1246822cd07c"
    extra: true
  - dest: downloads/cmeee/train_data.txt
    url: https://raw.githubusercontent.com/GuocaiL/nlp_corpus/f924a9e1117d14572cd1ea13e2e62538101328b4/open_ner_data/2020_ccks_ner/chip_2020_1_train/train_data.txt
    checksum: "f01f941558ff091bf47e131ba84135b1"
    sha256: "5add6313dc58eef321a086c24fd763c8cb6f3344ff9967a4017aa0271b22c82c"
    extra: true
