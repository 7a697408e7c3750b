# The Makefile's rules for installing.

# systemd searches these under /usr and /usr/local, wherever libraries go.
UNITDIR ?= $(PREFIX)/lib/systemd/system
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
TMPFILESDIR ?= $(PREFIX)/lib/tmpfiles.d
# Where Python looks under PREFIX or, if it looks nowhere there, where it would.
PYTHONDIR ?= $(or $(shell $(PYTHON) -c 'import site, sys, sysconfig; base = sys.argv[1]; \
	usual = sysconfig.get_path("purelib", "posix_prefix", {"base": base}); \
	print(next((path for path in site.getsitepackages() if path.startswith(base + "/lib")), usual))' \
	"$(PREFIX)" 2>/dev/null),$(PREFIX)/lib/python3/dist-packages)
PYTHON_FILES := $(notdir $(wildcard src/python/rasterd/*.py)) py.typed

man_path = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)
fill_in = sed $(foreach name,VERSION BINDIR INCLUDEDIR LIBDIR,-e 's|@$(name)@|$($(name))|g') $(1) | \
	install -Dm644 /dev/stdin

# The programs stay side by side, because the others look for rasterd-decode next to themselves.
install: all
	install -Dm755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS:%=$(BUILD)/%)
	install -Dm644 -t "$(DESTDIR)$(INCLUDEDIR)" include/rasterd.h
	install -Dm644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/$(LIBRARY)
	ln -sf $(LIBRARY) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/librasterd.so"
	$(call fill_in,src/librasterd/rasterd.pc.in) "$(DESTDIR)$(LIBDIR)/pkgconfig/rasterd.pc"
	install -Dm644 -t "$(DESTDIR)$(PYTHONDIR)/rasterd" $(PYTHON_FILES:%=src/python/rasterd/%)
	$(foreach page,$(MAN_PAGES),install -Dm644 $(BUILD)/man/$(page) "$(DESTDIR)$(call man_path,$(page))" &&) true
	$(call fill_in,systemd/rasterd.service.in) "$(DESTDIR)$(UNITDIR)/rasterd.service"
	install -Dm644 -t "$(DESTDIR)$(UNITDIR)" systemd/rasterd.socket
	install -Dm644 systemd/rasterd.sysusers "$(DESTDIR)$(SYSUSERSDIR)/rasterd.conf"
	install -Dm644 systemd/rasterd.tmpfiles "$(DESTDIR)$(TMPFILESDIR)/rasterd.conf"
	if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi

uninstall:
	rm -f $(PROGRAMS:%="$(DESTDIR)$(BINDIR)/%") "$(DESTDIR)$(INCLUDEDIR)/rasterd.h"
	rm -f $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(LIBRARY) $(SONAME) librasterd.so pkgconfig/rasterd.pc)
	rm -rf "$(DESTDIR)$(PYTHONDIR)/rasterd"
	rm -f $(foreach page,$(MAN_PAGES),"$(DESTDIR)$(call man_path,$(page))")
	rm -f "$(DESTDIR)$(UNITDIR)/rasterd.service" "$(DESTDIR)$(UNITDIR)/rasterd.socket"
	rm -f "$(DESTDIR)$(SYSUSERSDIR)/rasterd.conf" "$(DESTDIR)$(TMPFILESDIR)/rasterd.conf"

.PHONY: install uninstall
