# docs/development.md describes the targets and the settings.
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= /usr/bin/python3
PYTEST = $(PYTHON) -m pytest -n $(shell nproc) --dist loadgroup

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
LIBDIR ?= $(PREFIX)/lib
MANDIR ?= $(PREFIX)/share/man

VERSION := $(shell sed -n 's/.*RASTERD_VERSION "\(.*\)"/\1/p' src/base/version.h)
SONAME := librasterd.so.$(firstword $(subst ., ,$(VERSION)))
LIBRARY := librasterd.so.$(VERSION)

PACKAGES := libdrm libevdev libinput libudev libseat xkbcommon libsystemd inih jansson libpng zlib libseccomp \
	pangoft2 fribidi harfbuzz fontconfig freetype2 libjpeg libwebpdemux libexif lcms2 expat
pkg_config = $(if $(PACKAGES),$(shell $(PKG_CONFIG) $(1) $(PACKAGES)))
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc -Iinclude -pthread -Wall -Wextra \
	-ffp-contract=off -fno-math-errno $(patsubst -I%,-isystem %,$(call pkg_config,--cflags))
LIBS := -Wl,--as-needed $(call pkg_config,--libs) $(if $(PACKAGES),-lgif) -lm -pthread
ALLOCATORS := malloc calloc realloc reallocarray aligned_alloc posix_memalign
# cmocka passes every test a state, wanted or not.
TEST_CFLAGS := -Itests -Wno-unused-parameter
# Only the tests need Cairo, so it is looked for only when they are built.
CAIRO_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags pangocairo))
# The preview is optional, and is built if SDL is there.
SDL_LIBS := $(shell $(PKG_CONFIG) --silence-errors --libs sdl2)

# The kernels are compiled once for each instruction set of the target. Idle lanes may overflow.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ISAS_x86_64 := avx512 avx2 sse41 sse2
ISAS_aarch64 := neon
ISAS_arm := neon
ISA_FLAGS_avx512 := -march=x86-64-v4
ISA_FLAGS_avx2 := -march=x86-64-v3
ISA_FLAGS_sse41 := -msse4.1
# NEON on 32-bit ARM flushes tiny floats to zero, so GCC uses it only for "unsafe" maths. Allow just that.
ISA_FLAGS_neon := $(if $(filter arm,$(MACHINE)),-mfpu=neon -funsafe-math-optimizations -fno-associative-math \
	-fno-reciprocal-math -fsigned-zeros -ftrapping-math)
ISAS := $(if $(findstring -DAVX2_ONLY,$(CPPFLAGS)),avx2,$(ISAS_$(MACHINE)))
# Small ARM cores run in order, so GCC is to interleave two turns of each loop. Clang has no such options.
TUNING_aarch64 = $(if $(findstring clang,$(shell $(CC) --version)),,\
	-mtune=cortex-a53 -funroll-loops --param=max-unroll-times=2 -fno-sched-pressure)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
compile = $(CC) $(PROJECT_CFLAGS) $(OWN_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
link = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS) $(OWN_LDFLAGS)

C_FILES := $(sort $(shell find $(wildcard src include tests bench examples) -name '*.[ch]'))
KERNELS := $(wildcard src/raster/kernels/*.c)
sources_in = $(filter-out $(KERNELS),$(filter %.c,$(filter $(1:=/%),$(C_FILES))))
objects_in = $(call objects,$(call sources_in,$(1)))
KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNELS:%.c=$(BUILD)/obj/%.$(isa).o))
PROGRAM_FOLDERS := $(patsubst %/main.c,%,$(wildcard src/*/main.c))
PROGRAMS := $(filter-out $(if $(SDL_LIBS),,rasterd-preview),$(notdir $(PROGRAM_FOLDERS)))
BOX_SOURCES := $(filter-out $(PROGRAM_FOLDERS:=/%),$(call sources_in,src))
MAN_PAGES := $(patsubst docs/%.scd,%,$(wildcard docs/*.scd))

all: $(PROGRAMS:%=$(BUILD)/%) $(BUILD)/$(LIBRARY) $(MAN_PAGES:%=$(BUILD)/man/%)

# A file that is rewritten only when its text changes, so that targets can depend on the text.
define remember
ifneq ($$(file <$$(BUILD)/$(1)),$$(strip $(2)))
$$(BUILD)/$(1): FORCE
endif
$$(BUILD)/$(1): | $$(BUILD)/
	$$(file >$$@,$$(strip $(2)))
endef
$(eval $(call remember,compile-settings,$$(CC) $$(PROJECT_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $$(PARSER_CFLAGS)))
$(eval $(call remember,link-settings,$$(LDFLAGS) $$(LIBS) $$(filter %.c,$$(C_FILES))))
COMPILE_SETTINGS := $(BUILD)/compile-settings Makefile
LINK_SETTINGS := $(BUILD)/link-settings

$(BUILD)/:
	mkdir -p $@

$(BUILD)/obj/%.o: %.c $(COMPILE_SETTINGS)
	@mkdir -p $(@D)
	$(compile)

define kernel_rule
$$(BUILD)/obj/%.$(1).o: %.c $$(COMPILE_SETTINGS)
	@mkdir -p $$(@D)
	$$(compile) $$(ISA_FLAGS_$(1)) $$(TUNING_$$(MACHINE)) -fwrapv -DISA=$(1)
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

$(BUILD)/%.a: $(LINK_SETTINGS)
	rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/libboxes.a: $(call objects,$(BOX_SOURCES)) $(KERNEL_OBJECTS)

$(foreach program,$(PROGRAMS),$(eval $(BUILD)/$(program): $(call objects_in,src/$(program))))
$(PROGRAMS:%=$(BUILD)/%): $(BUILD)/libboxes.a
	$(link)
# assimp is slow to load, so images have a decoder without it.
$(BUILD)/rasterd-decode-model: $(call objects,src/rasterd-decode/output.c)
$(BUILD)/rasterd-decode-model: OWN_LDFLAGS := -lassimp -lmeshoptimizer
# The limit on memory is kept by src/base/memory_wrap.c.
$(BUILD)/rasterd: OWN_LDFLAGS := $(ALLOCATORS:%=-Wl,--wrap=%)
$(BUILD)/rasterd-preview: OWN_LDFLAGS := $(SDL_LIBS)

# The library reads scene files with the programs' own code.
LIBRARY_OBJECTS := $(call objects,$(addprefix src/,librasterd/*.c decode/format.c scene/resolver.c scene/reading/wording.c \
	$(addprefix scene/file/,file.c file_sources.c file_text.c showcase.c) $(addprefix base/,array.c error.c log.c text.c)))
$(LIBRARY_OBJECTS): OWN_CFLAGS += -fPIC -fno-semantic-interposition
$(BUILD)/$(LIBRARY): $(LIBRARY_OBJECTS) src/librasterd/librasterd.map $(LINK_SETTINGS)
	$(link) -shared -Wl,-soname,$(SONAME),--version-script=$(filter %.map,$^)

$(BUILD)/man/%: docs/%.scd
	@mkdir -p $(@D)
	scdoc <$< >$@

$(BUILD)/demo/scene.json: $(wildcard examples/demo/*.*)
	$(PYTHON) examples/demo/generate.py $(@D)

# Tests and benchmarks

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
# These need only the C library and cmocka, so they are also built for other processors.
RASTER_TESTS := $(filter $(addprefix $(BUILD)/tests/unit/,raster_% base_pool base_array),$(UNIT_TESTS)) \
	$(BUILD)/tests/gallery
OTHER_TESTS := $(filter-out $(RASTER_TESTS),$(UNIT_TESTS)) $(BUILD)/tests/vm/uinput
TIMERS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/*.c))
BENCH_PROGRAMS := $(BUILD)/bench/oracle $(BUILD)/bench/cairo $(TIMERS)

$(BUILD)/librig.a: $(call objects_in,tests/support src/raster src/vector src/geometry) \
	$(call objects,$(addprefix src/base/,error.c pool.c thread.c array.c)) $(KERNEL_OBJECTS)
$(RASTER_TESTS): $(BUILD)/librig.a
$(OTHER_TESTS): $(BUILD)/libboxes.a $(BUILD)/obj/tests/support/random.o
$(BUILD)/obj/tests/%.o: OWN_CFLAGS := $(TEST_CFLAGS)
$(BUILD)/tests/unit/raster_memory: OWN_LDFLAGS := $(ALLOCATORS:%=-Wl,--wrap=%)
$(BUILD)/tests/unit/frame_memory $(BUILD)/tests/unit/page_memory: OWN_LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray
$(BUILD)/tests/unit/page_%: OWN_LDFLAGS += -Wl,--wrap=decode_file,--wrap=decoded_file_finish
$(RASTER_TESTS) $(OTHER_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(link) -lcmocka

STARVED := $(ALLOCATORS) strdup memory_allows memory_map memory_waive decoder_run
$(BUILD)/starved-rasterd: $(call objects_in,src/rasterd) $(call objects,tests/starve.c) $(BUILD)/libboxes.a
	$(link) $(STARVED:%=-Wl,--wrap=%)

# The daemon, with displays that tests can look at. It is beside the decoders, which it runs.
$(BUILD)/rasterd-watched: OWN_LDFLAGS := -Wl,--wrap=display_acquire,--wrap=display_present,--wrap=frame_draw,--wrap=pthread_sigmask
$(BUILD)/rasterd-watched: $(call objects_in,src/rasterd) $(call objects,tests/watched.c) $(BUILD)/libboxes.a
	$(link)

$(BUILD)/obj/tests/vm/faults.o: OWN_CFLAGS := -fPIC
$(BUILD)/tests/vm/faults.so: $(BUILD)/obj/tests/vm/faults.o $(LINK_SETTINGS)
	@mkdir -p $(@D)
	$(link) -shared

$(BUILD)/bench/oracle: $(call objects,tests/oracle/*.c)
$(BUILD)/bench/oracle: OWN_LDFLAGS := -lEGL -lOpenGL
$(BUILD)/obj/tests/cairo/%.o: OWN_CFLAGS = $(TEST_CFLAGS) $(CAIRO_CFLAGS)
$(BUILD)/bench/cairo: $(call objects,tests/cairo/*.c tests/oracle/values.c) $(BUILD)/libboxes.a
$(BUILD)/bench/cairo: OWN_LDFLAGS := -lpangocairo-1.0 -lcairo
$(TIMERS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libboxes.a
$(BUILD)/bench/label $(BUILD)/bench/video $(BUILD)/bench/pick: $(call objects,$(addprefix src/rasterctl-local/,picture.c save.c stage.c))
$(BUILD)/bench/video: OWN_LDFLAGS := -lswscale
$(BENCH_PROGRAMS): $(LINK_SETTINGS)
	@mkdir -p $(@D)
	$(link)

raster-tests: $(RASTER_TESTS)
test-programs: all $(BUILD)/rasterd-watched $(BUILD)/starved-rasterd $(RASTER_TESTS) $(OTHER_TESTS) $(BUILD)/tests/vm/faults.so $(BENCH_PROGRAMS)

test: test-programs
	RASTERD_BUILD=$(BUILD) $(PYTEST) $(ARGS)

# For scripts/test.
pytest-command:
	@echo $(PYTEST)

bench: all $(BENCH_PROGRAMS)
	RASTERD_BUILD=$(BUILD) $(PYTHON) -m bench $(ARGS)

clean:
	rm -rf $(BUILD)

include scripts/install.mk scripts/lint.mk scripts/checks.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all raster-tests test-programs test pytest-command bench clean FORCE
