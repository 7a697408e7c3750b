BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PACKAGES := libdrm libevdev libinput libudev libsystemd jansson libpng libseccomp
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc -Iinclude -pthread -Wall -Wextra \
	-ffp-contract=off -fno-math-errno $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm -pthread

# The kernels are compiled once for each instruction set of the target.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ISAS_x86_64 := avx512 avx2 sse41 sse2
ISAS_aarch64 := neon
ISAS_arm := neon
ISA_FLAGS_avx512 := -march=x86-64-v4
ISA_FLAGS_avx2 := -march=x86-64-v3
ISA_FLAGS_sse41 := -msse4.1
ISA_FLAGS_neon := $(if $(filter arm,$(MACHINE)),-mfpu=neon)
ISAS := $(ISAS_$(MACHINE))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=src/%/*.c)))
KERNELS := $(wildcard src/raster/kernels/*.c)
KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNELS:%.c=$(BUILD)/obj/%.$(isa).o))
BOXES := base raster scene frame decode display input socket protocol
PROGRAMS := $(patsubst src/%/main.c,%,$(wildcard src/*/main.c))

all: $(PROGRAMS:%=$(BUILD)/%) $(BUILD)/libboxes.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

define kernel_rule
$$(BUILD)/obj/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(PROJECT_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $$(ISA_FLAGS_$(1)) -DISA=$(1) -MMD -MP -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

$(BUILD)/libboxes.a: $(call objects,$(BOXES)) $(KERNEL_OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

.SECONDEXPANSION:
$(PROGRAMS:%=$(BUILD)/%): $$(call objects,$$(@F)) $(call objects,librasterd) $(BUILD)/libboxes.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libboxes.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

clean:
	rm -rf $(BUILD)

.PHONY: all clean
.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
