title: "spacy-unsed: from raw text to an installable emotion model"
description: >
  `spacy project run all` extends the bundled tables with a corpus, evaluates them, and packages a pipeline with both
  detectors as the wheel en_unsed. It needs no network. Set a variable like this:
  `spacy project run all . --vars.corpus my-reviews/`

vars:
  # A file or a folder.
  corpus: "assets/sample.jsonl"
  # For tables of the corpus alone, or another language, use something like "--lang es --emotions seeds.yaml".
  build_options: "--extend default"
  labelled: "assets/labelled.jsonl"
  # Empty for the tables' own: those that they were fitted to, or else ekman.
  emotions: ""
  ontology: ""
  # A pipeline to build on, such as en_core_web_sm.
  base: ""
  lang: "en"
  version: "0.2.0"
  # For the `bundle` workflow.
  bundle_corpus: "corpus"
  # Each file or folder in this one, and in the corpus, is a source of sentences for the teacher.
  sentences: "${vars.bundle_corpus}"
  # Two folders of JSONL files, whose texts the network must not learn from.
  benchmarks: "benchmarks"
  cases: "tests/cases"
  encoder: "sentence-transformers/sentence-t5-base"
  # For the dumps. Wikimedia asks for an email address or a page, and may refuse a program that gives none.
  contact: ""
  simplewiki_url: "https://dumps.wikimedia.org/simplewiki/latest/simplewiki-latest-pages-articles.xml.bz2"
  enwiki_url: "https://dumps.wikimedia.org/enwiki/latest/enwiki-latest-pages-articles.xml.bz2"
  goemotions_url: "https://raw.githubusercontent.com/google-research/google-research/master/goemotions/data/dev.tsv"

directories: ["assets/downloads", "training", "packages"]

assets:
  - dest: "assets/downloads/goemotions-dev.tsv"
    url: "${vars.goemotions_url}"
    description: "GoEmotions, dev split (Demszky et al. 2020; Apache-2.0)"

workflows:
  all: [tables, evaluate, assemble, package]
  fitted: [tables, train, assemble, package]
  bundle: [bundled-tables, bundled-network]

# Only spacy_unsed.cli.steps may be given an argument in quotation marks: on Windows, Weasel leaves them on.
commands:
  # The dumps change twice a month, so they have no checksum. A damaged download stops the command that reads it.
  - name: simplewiki
    help: "Fetch Simple English Wikipedia (CC BY-SA)"
    script:
      - "python -m spacy_unsed.cli.steps download '${vars.simplewiki_url}' assets/downloads/simplewiki.xml.bz2 '--contact=${vars.contact}'"
    outputs: ["assets/downloads/simplewiki.xml.bz2"]

  - name: enwiki
    help: "Fetch all of English Wikipedia (CC BY-SA), over 20 GB"
    script:
      - "python -m spacy_unsed.cli.steps download '${vars.enwiki_url}' assets/downloads/enwiki.xml.bz2 '--contact=${vars.contact}'"
    outputs: ["assets/downloads/enwiki.xml.bz2"]

  - name: tables
    help: "Count the corpus into tables"
    script:
      - "python -m spacy_unsed.cli.steps build '${vars.corpus}' ${vars.build_options} --output training/tables"
    deps: ["${vars.corpus}", "spacy_unsed/data/tables/tables.json", "spacy_unsed/version.py"]
    outputs: ["training/tables"]

  - name: evaluate
    help: "Measure the tables on the labelled file"
    script:
      - "python -m spacy_unsed.cli.steps evaluate '${vars.labelled}' --tables training/tables '--emotions=${vars.emotions}' --output training/metrics.json"
    deps: ["training/tables", "${vars.labelled}"]
    outputs: ["training/metrics.json"]
    # Here and below: a variable that may be empty cannot be among the deps, so an edit to its file would be missed.
    no_skip: true

  - name: train
    help: "Fit the tables to the labelled file, in place"
    script:
      - "python -m spacy_unsed.cli.steps train '${vars.labelled}' --tables training/tables '--emotions=${vars.emotions}' --output training/tables"
    deps: ["training/tables", "${vars.labelled}"]
    outputs: ["training/tables"]
    no_skip: true

  - name: goemotions
    help: "Measure the tables on GoEmotions, after `spacy project assets`"
    script:
      - "python -m spacy_unsed.cli.steps goemotions assets/downloads/goemotions-dev.tsv training/goemotions.jsonl"
      - "python -m spacy_unsed.cli.steps evaluate training/goemotions.jsonl --tables training/tables --emotions goemotions --output training/goemotions-metrics.json"
    deps: ["training/tables", "assets/downloads/goemotions-dev.tsv"]
    outputs: ["training/goemotions-metrics.json"]

  - name: assemble
    help: "Put both detectors in a pipeline"
    script:
      - "python -m spacy_unsed.cli.steps assemble training/tables training/pipeline '--base=${vars.base}' '--emotions=${vars.emotions}' '--ontology=${vars.ontology}'"
    deps: ["training/tables", "spacy_unsed/data/parrott.owl"]
    outputs: ["training/pipeline"]
    no_skip: true

  - name: package
    help: "Make the pipeline a wheel"
    script:
      - "python -m spacy package training/pipeline packages --version ${vars.version} --build none --force"
      # spaCy's own way to build fetches setuptools from the network.
      - "python -m build packages/${vars.lang}_unsed-${vars.version} --wheel --no-isolation --outdir packages"
    deps: ["training/pipeline"]
    outputs: ["packages/${vars.lang}_unsed-${vars.version}-py3-none-any.whl"]

  - name: bundled-tables
    help: "Rebuild the tables inside the package from a corpus folder; needs the encoder extra"
    script:
      - "python -m spacy_unsed.cli.steps build '${vars.bundle_corpus}' --encoder '${vars.encoder}' --credit NOTICE --cache training/cache --output spacy_unsed/data/tables"
    deps: ["${vars.bundle_corpus}", "NOTICE", "spacy_unsed/data/emotions.toml", "spacy_unsed/data/feelings.txt", "spacy_unsed/data/cues/en.toml"]
    outputs: ["spacy_unsed/data/tables"]

  - name: bundled-network
    help: "Teach the tables inside the package their network; needs the encoder extra"
    script:
      - "python -m spacy_unsed.cli.steps network spacy_unsed/data/tables --examples assets/examples --sources '${vars.sentences}' --sources '${vars.bundle_corpus}' --held-out '${vars.benchmarks}' --held-out '${vars.cases}' --encoder '${vars.encoder}' --credit NOTICE --cache training/cache"
    deps: ["spacy_unsed/data/tables", "assets/examples", "${vars.sentences}", "spacy_unsed/data/emotions.toml", "spacy_unsed/data/cues/en.toml"]
    outputs: ["spacy_unsed/data/tables"]
