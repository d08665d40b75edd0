# Each target makes the environment that it needs. Only Python 3.11 or later and make are assumed.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test test-lowest test-spark test-papers test-notebook lint wheel docs reports bench mutation peers fuzz

demo: .venv/.runtime
	$(BIN)/mlpaudit audit --dataset glass

# Many tests start a process, which would compile the source anew where Python may not keep bytecode.
test: .venv/.test
	$(BIN)/python -m compileall -q mlpaudit
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal

# The tests, with each dependency at its floor in pyproject.toml. pip picks test tools that fit.
test-lowest: .venv-lowest/.lowest
	OPENBLAS_NUM_THREADS=1 .venv-lowest/bin/pytest --numprocesses auto --dist worksteal

.venv-lowest/.lowest: pyproject.toml .ci/floors.py
	$(PYTHON) -m venv --clear .venv-lowest
	$(PYTHON) .ci/floors.py > .venv-lowest/floors.txt
	.venv-lowest/bin/python -m pip install --quiet --constraint constraints.txt pip
	.venv-lowest/bin/python -m pip install --quiet --constraint .venv-lowest/floors.txt \
		--editable '.[solver]' --group test
	touch $@

# Needs Java 17 or later. Spark is large, so it has an environment of its own.
test-spark: .venv-spark/.spark
	.venv-spark/bin/pytest tests/read/test_spark.py

.venv-spark/.spark: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-spark
	.venv-spark/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[spark]' pytest hypothesis
	touch $@

# The trained models that read PDFs. PyTorch is large, so they have an environment of their own.
test-papers: .venv-papers/.papers
	.venv-papers/bin/pytest tests/documents/formats/test_pdf*.py

.venv-papers/.papers: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-papers
	.venv-papers/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[papers]' pytest hypothesis
	touch $@

# A real Jupyter kernel, Hugging Face's Trainer and pipelines, and MLflow.
test-notebook: .venv-notebook/.notebook
	.venv-notebook/bin/pytest tests/api/test_other_libraries.py

.venv-notebook/.notebook: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-notebook
	.venv-notebook/bin/python -m pip install --quiet --constraint constraints.txt pip
	.venv-notebook/bin/python -m pip install --quiet --constraint constraints.txt --editable . --group notebook pytest hypothesis
	touch $@

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the wheel in an empty folder, and runs the three uses there.
wheel: .venv/.runtime
	PYTHON=$(PYTHON) bash .ci/wheel

# The pages that are made from the spec and the code.
docs: .venv/.runtime
	$(BIN)/python -m docs.generate

# The published reports. The reproduction needs ILPD: see docs/reference/training.md.
reports: .venv/.runtime
	$(BIN)/mlpaudit audit --dataset glass --html reports/glass.html
	$(BIN)/mlpaudit audit --dataset abalone --html reports/abalone.html
	rm -rf build/runs
	$(BIN)/mlpaudit reproduce --cache build/runs --html reports/reproduction.html

# The time and memory of every feature. docs/methods/benchmarks.md lists the other benchmarks.
bench: .venv/.test
	$(BIN)/python -m benchmarks.speed

# Mutation testing: a seeded sample of each area's mutants, against that area's tests. It takes about
# 15 minutes of CPU, which is too slow for CI. `make mutation MUTATION=` tries every mutant.
AREAS ?= counts measures statistics verdicts
MUTATION ?= --sample 300 --seconds 5
mutation: .venv/.test
	$(INSTALL) mutmut
	status=0; for area in $(AREAS); do \
		$(BIN)/python -m benchmarks.mutation $$area $(MUTATION) || status=1; \
	done; exit $$status

# What other libraries' metrics compute. They are large, so they have environments of their own.
peers: .venv-peers/.peers .venv-numpy1/.numpy1
	KERAS_BACKEND=torch .venv-peers/bin/python -m benchmarks.peers

# Only one file of timm is read, so it needs none of its dependencies.
.venv-peers/.peers: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --constraint constraints.txt pip
	.venv-peers/bin/python -m pip install --quiet --constraint constraints.txt --editable . --group peers
	.venv-peers/bin/python -m pip install --quiet --constraint constraints.txt --no-deps timm
	touch $@

# An old scikit-learn, with no mlpaudit beside it. It has wheels for Python 3.11, and no later one.
.venv-numpy1/.numpy1:
	$(PYTHON) -m venv .venv-numpy1
	.venv-numpy1/bin/python -m pip install --quiet scikit-learn==1.3.0 numpy==1.26.4 scipy==1.13.1
	touch $@

.venv/.runtime: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) pip
	$(INSTALL) --editable .
	touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: .venv/.runtime
	$(INSTALL) --editable '.[solver]' --group $*
	touch $@

# Runs each target in tests/fuzz/ for FUZZ_SECONDS (60). It is no part of CI; failing inputs go to build/.
fuzz: .venv/.test
	$(INSTALL) atheris
	mkdir -p build
	for target in tests/fuzz/fuzz_*.py; do \
		$(BIN)/python $$target -max_total_time=$(or $(FUZZ_SECONDS),60) -len_control=0 -max_len=256 -artifact_prefix=build/ || exit; \
	done
