# The Makefile's rules for the checks that need a build of their own.

# With sanitizers, each instruction set takes two minutes to compile. Empty this to have them all.
FEWER_ISAS ?= CPPFLAGS=-DAVX2_ONLY
SANITIZED := BUILD=build/sanitized CC=clang $(FEWER_ISAS) CFLAGS="-O1 -g1 -Werror -fsanitize=address,undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer" PARSER_CFLAGS=-fsanitize=fuzzer-no-link
THREADED := BUILD=build/threaded CC=clang $(FEWER_ISAS) CFLAGS="-O1 -g1 -Werror -fsanitize=thread"
SECONDS ?= 600

FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
$(addprefix $(BUILD)/obj/src/,$(addsuffix /%.o,socket protocol scene frame vector rasterd-decode) \
	base/color.o): OWN_CFLAGS += $(PARSER_CFLAGS)
$(BUILD)/tests/fuzz/svg: $(call objects,src/rasterd-decode/svg/*.c src/rasterd-decode/output.c)
$(BUILD)/tests/fuzz/svg: OWN_LDFLAGS := -Wl,--wrap=_exit,--wrap=output_drawing
$(BUILD)/tests/fuzz/framing: $(filter-out %/main.o,$(call objects_in,src/rasterd)) $(BUILD)/obj/daemon_main.o
$(BUILD)/obj/daemon_main.o: $(BUILD)/obj/src/rasterd/main.o
	objcopy --redefine-sym main=daemon_main $< $@
$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libboxes.a
	@mkdir -p $(@D)
	$(link) -fsanitize=fuzzer

fuzzers: $(FUZZERS)

fuzz:
	$(MAKE) $(SANITIZED) fuzzers
	RASTERD_BUILD=build/sanitized PYTHONPATH=.:tests $(PYTHON) -m fuzz $(SECONDS) $(ARGS)

test-sanitized:
	$(MAKE) $(SANITIZED) test-programs
	RASTERD_BUILD=build/sanitized $(PYTEST) -m "not emulated and not installs and not loads_library" $(ARGS)

test-threads:
	$(MAKE) $(THREADED) all $(addprefix build/threaded/tests/unit/,base_pool scene_transaction)
	RASTERD_BUILD=build/threaded TSAN_OPTIONS=halt_on_error=1 $(PYTEST) -m threaded $(ARGS)

soak: all
	RASTERD_BUILD=$(BUILD) PYTHONPATH=.:tests $(PYTHON) -m soak $(ARGS)

.PHONY: soak fuzzers fuzz test-sanitized test-threads
