# The Makefile's rules for installing and packaging.

# systemd and udev search these under /usr and /usr/local, wherever libraries go.
UNITDIR ?= $(PREFIX)/lib/systemd/system
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
TMPFILESDIR ?= $(PREFIX)/lib/tmpfiles.d
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),,$(PREFIX))/etc
DOCDIR ?= $(PREFIX)/share/doc/rasterd
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
# Where Python looks under PREFIX or, if it looks nowhere there, where it would.
PYTHONDIR ?= $(or $(shell $(PYTHON) -c 'import site, sys, sysconfig; base = sys.argv[1]; \
	usual = sysconfig.get_path("purelib", "posix_prefix", {"base": base}); \
	print(next((path for path in site.getsitepackages() if path.startswith(base + "/lib")), usual))' \
	"$(PREFIX)" 2>/dev/null),$(PREFIX)/lib/python3/dist-packages)
PYTHON_FILES := $(notdir $(wildcard src/python/rasterd/*.py)) py.typed
MANUAL := README.md CHANGELOG.md docs examples
CONFIG = $(SYSCONFDIR)/rasterd/rasterd.conf

man_path = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)
fill_in = sed $(foreach name,VERSION CONFIG BINDIR INCLUDEDIR LIBDIR,-e 's|@$(name)@|$($(name))|g') $(1) | \
	install -Dm644 /dev/stdin

# The programs stay side by side, because they look for the decoders and rasterctl-local next to themselves.
install: all
	install -Dm755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS:%=$(BUILD)/%)
	install -Dm644 -t "$(DESTDIR)$(INCLUDEDIR)" include/rasterd.h
	install -Dm644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/$(LIBRARY)
	ln -sf $(LIBRARY) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/librasterd.so"
	$(call fill_in,src/librasterd/rasterd.pc.in) "$(DESTDIR)$(LIBDIR)/pkgconfig/rasterd.pc"
	install -Dm644 -t "$(DESTDIR)$(PYTHONDIR)/rasterd" $(PYTHON_FILES:%=src/python/rasterd/%)
	$(foreach page,$(MAN_PAGES),install -Dm644 $(BUILD)/man/$(page) "$(DESTDIR)$(call man_path,$(page))" &&) true
	ln -sf rasterctl.1 "$(DESTDIR)$(call man_path,rasterctl-local.1)"
	ln -sf rasterd-decode.1 "$(DESTDIR)$(call man_path,rasterd-decode-model.1)"
	$(call fill_in,systemd/rasterd.service.in) "$(DESTDIR)$(UNITDIR)/rasterd.service"
	install -Dm644 -t "$(DESTDIR)$(UNITDIR)" systemd/rasterd.socket
	install -Dm644 systemd/rasterd.sysusers "$(DESTDIR)$(SYSUSERSDIR)/rasterd.conf"
	install -Dm644 systemd/rasterd.tmpfiles "$(DESTDIR)$(TMPFILESDIR)/rasterd.conf"
	install -Dm644 systemd/rasterd.rules "$(DESTDIR)$(UDEVDIR)/70-rasterd.rules"
	[ -e "$(DESTDIR)$(CONFIG)" ] || install -Dm644 systemd/rasterd.conf "$(DESTDIR)$(CONFIG)"
	install -Dm644 completions/rasterd.bash "$(DESTDIR)$(BASHDIR)/rasterd"
	$(foreach program,rasterctl rasterd-preview,ln -sf rasterd "$(DESTDIR)$(BASHDIR)/$(program)" &&) true
	install -Dm644 completions/rasterd.zsh "$(DESTDIR)$(ZSHDIR)/_rasterd"
	install -d "$(DESTDIR)$(DOCDIR)"
	tar --create --mode=u+w,go-w,a+rX --exclude=__pycache__ --exclude='*.scd' $(MANUAL) | \
		tar --extract --same-permissions --no-same-owner --directory "$(DESTDIR)$(DOCDIR)"
	if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi

# A config file that was changed stays.
uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") "$(DESTDIR)$(INCLUDEDIR)/rasterd.h"
	rm -f $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(LIBRARY) $(SONAME) librasterd.so pkgconfig/rasterd.pc)
	rm -rf "$(DESTDIR)$(PYTHONDIR)/rasterd"
	rm -f $(foreach page,$(MAN_PAGES) rasterctl-local.1 rasterd-decode-model.1,"$(DESTDIR)$(call man_path,$(page))")
	rm -f "$(DESTDIR)$(UNITDIR)/rasterd.service" "$(DESTDIR)$(UNITDIR)/rasterd.socket"
	rm -f "$(DESTDIR)$(SYSUSERSDIR)/rasterd.conf" "$(DESTDIR)$(TMPFILESDIR)/rasterd.conf"
	rm -f "$(DESTDIR)$(UDEVDIR)/70-rasterd.rules" "$(DESTDIR)$(ZSHDIR)/_rasterd"
	rm -f $(patsubst %,"$(DESTDIR)$(BASHDIR)/%",rasterd rasterctl rasterd-preview)
	rm -rf $(patsubst %,"$(DESTDIR)$(DOCDIR)/%",$(MANUAL))
	if cmp -s systemd/rasterd.conf "$(DESTDIR)$(CONFIG)"; then rm "$(DESTDIR)$(CONFIG)"; fi

# ARCH=arm64 or armhf cross-builds. PREBUILT=FOLDER packages that build as it is.
DEBDIR ?= $(BUILD)/deb
deb:
	PREBUILT="$(abspath $(PREBUILT))" scripts/deb "$(DEBDIR)" $(ARCH)

.PHONY: install uninstall deb
