.PHONY: interop interop-clickhouse interop-models interop-facts interop-claims interop-groups interop-segmenters interop-families
interop: interop-segmenters interop-clickhouse interop-models interop-facts interop-claims interop-groups interop-families

interop-clickhouse: $(TOOLS)/chdb
	go test ./e2e -v -count=1 -timeout 60m -run TestOldestClickHouse -oldest $(abspath $(TOOLS)/chdb/bin/python)

$(TOOLS)/chdb: e2e/oracles/requirements-clickhouse.txt
	python3 -m venv --clear $@
	$@/bin/pip install --quiet --no-compile -r $< || { rm -rf $@; exit 1; }

# Against lm-evaluation-harness, a real llama-server and Ollama, and the request models of vLLM, SGLang and openai.
interop-models: $(TOOLS)/python $(TOOLS)/interop $(TOOLS)/makers $(TOOLS)/llama $(TOOLS)/ollama
	LLAMA_SERVER=$(abspath $(TOOLS)/llama/bin/llama-server) OLLAMA=$(abspath $(TOOLS)/ollama/bin/ollama) \
		PYTHONPATH=$(TOOLS)/python:$(TOOLS)/makers $(TOOLS)/interop/bin/python -m pytest -qs \
		e2e/oracles/interop.py e2e/oracles/interop_requests.py $(INTEROPFLAGS)

# Against lm-pub-quiz, and the scores that BEAR's authors published.
interop-facts: $(TOOLS)/caravan $(TOOLS)/python $(TOOLS)/interop
	PYTHONPATH=$(TOOLS)/python $(TOOLS)/interop/bin/python -m pytest -qs e2e/oracles/interop_facts.py $(INTEROPFLAGS)

# It borrows torch and transformers from the model server's environment.
$(TOOLS)/interop: e2e/oracles/requirements-interop.txt modelserver/requirements.txt | $(TOOLS)/caravan
	python3 -m venv --clear $@
	$(PYTHON) -c 'import site; print(site.getsitepackages()[0])' > "$$(echo $@/lib/*/site-packages)/modelserver.pth"
	$@/bin/pip install --quiet --no-compile -r $< || { rm -rf $@; exit 1; }

$(TOOLS)/makers: e2e/oracles/requirements-makers.txt | $(TOOLS)/interop
	rm -rf $@ $@.part
	$(TOOLS)/interop/bin/pip install --quiet --no-compile --no-deps --only-binary :all: --target $@.part -r $<
	mv $@.part $@

$(TOOLS)/llama:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge 'llama.cpp=*=cpu*'

$(TOOLS)/ollama:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge 'ollama=0.24.0=cpu*'

# Against statsmodels and bootstraps, on a real study. It takes about an hour the first time.
THESIS ?= $(abspath $(TOOLS)/thesis)
interop-claims: $(TOOLS)/caravan $(TOOLS)/statsmodels
	$(TOOLS)/caravan run examples/thesis.yaml --data $(THESIS)
	THESIS=$(THESIS) $(TOOLS)/statsmodels/bin/python -m pytest -qs e2e/oracles/interop_claims.py

# The test across groups, against statsmodels.
interop-groups: $(TOOLS)/caravan $(TOOLS)/statsmodels
	$(TOOLS)/statsmodels/bin/python -m pytest -qs e2e/oracles/interop_groups.py

$(TOOLS)/statsmodels: e2e/oracles/requirements-claims.txt
	python3 -m venv --clear $@
	$@/bin/pip install --quiet --no-compile -r $< || { rm -rf $@; exit 1; }

# Against jieba, fugashi and Kiwi.
interop-segmenters: $(TOOLS)/caravan $(TOOLS)/segmenters
	$(TOOLS)/segmenters/bin/python -m pytest -qs e2e/oracles/interop_segmenters.py

$(TOOLS)/segmenters: e2e/oracles/requirements-segmenters.txt
	python3 -m venv --clear $@
	$@/bin/pip install --quiet --no-compile -r $< || { rm -rf $@; exit 1; }

# The model server against transformers, in every family of models.
interop-families: $(TOOLS)/python
	$(PYTHON) -m pytest -q -rs modelserver/tests/interop_families.py
