# Writing, releasing and grading the assignments. See chapters/instructors.md.
OUT ?= assignments/graded
TIMEOUT ?= 30
# A variable that happens to be in the environment must not turn the sandbox off.
SANDBOX := yes
LAYOUT :=

.PHONY: assignments grade marks

assignments: assignments/release/.released

# The folder is a prerequisite too, so that a removed assignment leaves the release.
assignments/release/.released: $(ENV) assignments/source tools/course/edition.py \
		$(wildcard assignments/source/*/*.ipynb)
	rm -rf assignments/release
	$(BIN)/python -m tools.course release --timeout="$(TIMEOUT)"
	touch $@

# Values reach the shell through the environment, so spaces and quotes in them are safe.
grade marks: export COURSE_OUT = $(value OUT)
grade: export COURSE_SUBMISSIONS = $(value SUBMISSIONS)
grade: export COURSE_SEED = $(value SEED)
grade: export COURSE_DUE = $(value DUE)

grade: $(ENV)
	@test -n "$$COURSE_SUBMISSIONS" -a -n "$$COURSE_SEED" || \
		{ echo "usage: make grade SUBMISSIONS=zip-or-folder SEED=secret [OUT=folder] [LAYOUT=name]" \
			"[TIMEOUT=30] [DUE=2026-03-01T23:59] [COUNT=latest|on-time] [SANDBOX=no]"; exit 2; }
	@$(BIN)/python -m tools.course grade --seed="$$COURSE_SEED" --out="$$COURSE_OUT" \
		--timeout="$(TIMEOUT)" --due="$$COURSE_DUE" --layout="$(LAYOUT)" \
		$(if $(COUNT),--count="$(COUNT)") $(if $(filter no,$(SANDBOX)),--no-sandbox) \
		-- "$$COURSE_SUBMISSIONS"

marks: $(ENV)
	@$(BIN)/python -m tools.course marks --out="$$COURSE_OUT"
