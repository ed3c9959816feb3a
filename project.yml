title: spacy-cner
description: Train, export, evaluate and package zh_cner_tbac. See docs/project.md.

vars:
  corpus: msra # or resume, weibo, cluener, tourism, cmeee, sample
  config: tbac # a name in configs/ or configs/variants.yml, or a path
  encoder: google-bert/bert-base-chinese # the TBAC paper's is hfl/chinese-roberta-wwm-ext
  gpu: -1
  vectors: auto # or bert, shipped, random, or anything that paths.char_vectors takes
  words: auto # or word vectors for a new lexicon; the shipped one has zh_core_web_md's
  steps: 0 # 0 takes the corpus's own number
  version: 0.2.0
  tables: all # or names from scripts/table_rows.py, parted by commas

directories: [downloads, corpus, training, packages]

workflows:
  all: [fetch, convert, configure, train, export, evaluate, package]
  release: [fetch, convert, configure, train, export, teach, gather, distill, package-release, ship]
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
        --words "${vars.words}"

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

  - name: teach
    help: Train the teacher, which is the tables' MRC model on BERT, and export it in int8
    script:
      - python scripts/release.py teach --gpu ${vars.gpu} --encoder "${vars.encoder}"

  - name: gather
    help: Write the unlabelled text, less every sentence that is scored on
    script:
      - python scripts/texts.py corpus/unlabelled.txt

  - name: distill
    help: Have the teacher label what the quick pipeline doubts, and go on training that
    script:
      - >-
        python scripts/release.py distill training/msra/tbac/exported corpus/unlabelled.txt
        --gpu ${vars.gpu}
    deps:
      - training/msra/tbac/model-best
      - training/release/teacher
      - corpus/unlabelled.txt
      - scripts/release.py
      - scripts/conventions.py
    outputs:
      - training/release/student

  - name: package-release
    help: Score the distilled pipeline, and build its package under packages/
    script:
      - >-
        python -m spacy evaluate training/release/student corpus/msra/test.spacy
        --output training/release/test.json
      - >-
        python scripts/package.py msra training/release/student training/release/test.json
        packages ${vars.version} --shares training/release/characters.json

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
  - dest: downloads/chinese/new_eval.json
    url: https://raw.githubusercontent.com/XpastaX/Mulco/d675a2c4bf7aecb587e634ae5d593f9af0549e69/data/ChiNesE/new_eval.json
    checksum: "a03724adf81dd9b0829e9c5727684621"
    sha256: "88b8fa409ac55ba36e482de4339dfcf5143658b5d38f0aba6e22f77de2d1f993"
    extra: true
  - dest: downloads/cnerta/valid.json
    url: https://raw.githubusercontent.com/DianboWork/CNERTA/d5680496b39f6bc5e2d680b5a0d594342135020c/valid.json
    checksum: "ea4020f850fd779f4bf53da73e2a8246"
    sha256: "09377bf4252a1b9b6b730eb8c7c2f5ea2bf8ebc7fc7728690629ff58f4ab8f1e"
    extra: true
  - dest: downloads/pd1998/199801.zip
    url: https://raw.githubusercontent.com/jacken3/BigDataHomeWork/b9276d8324e72aaa1762234690784fef2a1fa48c/199801.zip
    checksum: "3f9bdd78d8c258d206dab0c0f0c8e37f"
    sha256: "aa4d4dd13694c11ec231c926ad9638c4922076954baa63a99d2a773cfbc2b077"
    extra: true
  - dest: downloads/raw/CLUECorpusSmall_sampled.txt
    url: https://raw.githubusercontent.com/dbiir/UER-py/5743050cc41f0f21986c9f938db5ac1726052629/corpora/CLUECorpusSmall_sampled.txt
    checksum: "c4d44f3f82dcc8d2aaa2818c14e91b40"
    sha256: "fe83f0106d6aa4d552f7d9ce688ad0f23451fe65333b46dcc17323929e618ec6"
    extra: true
  - dest: downloads/raw/DRCD_dev.json
    url: https://raw.githubusercontent.com/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_dev.json
    checksum: "42c2f2bca84fc36cf65a86563b0540e6"
    sha256: "e236df03861ba241bd7b29628cd48b3b8e339c60137e041a4358b5320ed61928"
    extra: true
  - dest: downloads/raw/DRCD_test.json
    url: https://raw.githubusercontent.com/DRCKnowledgeTeam/DRCD/b944790de5af02c5fbb7cd9cb1473d27d169eebf/DRCD_test.json
    checksum: "e36a295c1cb8c6b9fb28015907a42d9e"
    sha256: "d9de0b4d247a8391ac8daee6c02c2c8272b75562a1e2377b50ae04ecc09a7438"
    extra: true
  - dest: downloads/raw/cmrc2018_dev.json
    url: https://raw.githubusercontent.com/ymcui/cmrc2018/c0eb1b6ba219847457e6af3180da722bbeb656af/squad-style-data/cmrc2018_dev.json
    checksum: "853b80709ff2d071f9fce196521b843c"
    sha256: "e9ff74231f05c230c6fa88b84441ee334d97234cbb610991cd94b82db00c7f1f"
    extra: true
  - dest: downloads/raw/news_1.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_1_part_1
    checksum: "3ae7ffbf9d117dd68e871139ef796c75"
    sha256: "bea3ca0f1c140442655eaa25695f169499ac2fd115b5e5291d51c2c1467c9dd5"
    extra: true
  - dest: downloads/raw/news_2.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_2_part_1
    checksum: "b6592b054a1f3a84c530ed1f3694e018"
    sha256: "e34006825d0849ba764065512b04b1b49b5c0585b6a81605f2c9fb3a7614db47"
    extra: true
  - dest: downloads/raw/news_3.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_3_part_1
    checksum: "7874e048430af0bcaf7fb7b86805f8ef"
    sha256: "022175013d620c04a2e4c54beb62cc44940f96609a1b93a244dbefc666062053"
    extra: true
  - dest: downloads/raw/news_4.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_4_part_1
    checksum: "ea96917a7d20c926ba4d29d01146eed3"
    sha256: "348a3e55da6bef3f585663b8cd9aa2c19da5dad43487b5f63ad692a7ea240246"
    extra: true
  - dest: downloads/raw/news_5.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_5_part_1
    checksum: "afb7418e15525a5b7b049aaf4280fe9c"
    sha256: "cbb494cc40c156feb39db02e4dccb441f62510c5e0f4fef6a908a0f5d744d568"
    extra: true
  - dest: downloads/raw/news_6.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_6_part_1
    checksum: "e07b70b89c8cb53f7c63e1c918880237"
    sha256: "36a87485bb5711139c4b1505d779791dcb8c80e5c0ba11216f14bda74b273287"
    extra: true
  - dest: downloads/raw/news_7.txt
    url: https://raw.githubusercontent.com/IAAR-Shanghai/CRUD_RAG/1aace383994e1f68efa12cf2a8e2dadfb4102ceb/data/80000_docs/documents_dup_part_7_part_1
    checksum: "6298d9be717e3977b1804694e1ca4059"
    sha256: "c63f93dbfab053e8392fd65acc2d1da7d4bb43733fa6ee65ed6c3a798f1cb00f"
    extra: true
  - dest: downloads/raw/smp2020_usual_train.tsv
    url: https://raw.githubusercontent.com/dbiir/UER-py/5743050cc41f0f21986c9f938db5ac1726052629/datasets/smp2020-ewect/usual/train.tsv
    checksum: "761fda60b524f389357b1429b2d127b0"
    sha256: "6c086ef4f16a0db11ac987fd64e5e80ceaedfa6990758d0ead061d1d51aea0e6"
    extra: true
  - dest: downloads/raw/smp2020_virus_train.tsv
    url: https://raw.githubusercontent.com/dbiir/UER-py/5743050cc41f0f21986c9f938db5ac1726052629/datasets/smp2020-ewect/virus/train.tsv
    checksum: "c4bab62df294c67aeaa7c126389fe3b8"
    sha256: "9f6bb6783a9bfe9e23165a4c5417c8706e39c39381e4201d74ab9646d820f25a"
    extra: true
  - dest: downloads/raw/wiki_00.jsonl
    url: https://raw.githubusercontent.com/XZJIsme/didide-BERT/39660129c520e3a0f560243904536ff9eca7e9c7/data/wiki_zh/AA/wiki_00
    checksum: "aed6051dc9e7503a28ec50d1814edaa9"
    sha256: "653e26a2cffc44237f68dddd8a80c4cdbf2a82433e1f0c38dfcc373a1ea6204c"
    extra: true
  - dest: downloads/raw/wiki_01.jsonl
    url: https://raw.githubusercontent.com/XZJIsme/didide-BERT/39660129c520e3a0f560243904536ff9eca7e9c7/data/wiki_zh/AA/wiki_01
    checksum: "5a12005fbd592628b5c69f76487b94b7"
    sha256: "5ee9428d6e23a7cfb4295c1f1f96975056628d37f5ba029f97112f30b86de44a"
    extra: true
  - dest: downloads/uner/zh_gsd-ud-test.iob2
    url: https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSD/2a0c196d7a54d41119fd069874e976a58f0d7dad/zh_gsd-ud-test.iob2
    checksum: "eaa76c0fce003febee33ab34e59d2335"
    sha256: "6f6ee9bf4e984bb5bcdaa5b88e88cabe245d750128cc424dcb1a1394e47443a2"
    extra: true
  - dest: downloads/uner/zh_gsdsimp-ud-test.iob2
    url: https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSDSIMP/1f0307599dece7b83f4cba90ce9b63ef37a7b162/zh_gsdsimp-ud-test.iob2
    checksum: "42f935210a7a505b57e4bfd863abc1f9"
    sha256: "f1d8faa790d914fe01a24627874c8e7fad9c40b54742f5aefab5ba3f7c8edede"
    extra: true
