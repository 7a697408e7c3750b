#include "display/probe.h"

#include <string.h>
#include <xf86drm.h>

#include "display/cards.h"
#include "display/connector.h"
#include "display/modes.h"

struct probe {
	const struct displays_config *config;
	probe_handler *handler;
	void *context;
	struct verdicts verdicts;
	bool has_screen;
	bool is_present[DISPLAY_MAX_OUTPUTS]; // for each of the settings
};

static void append_mode(struct error *line, const drmModeModeInfo *mode) {
	error_set(line, "%s %dx%d%s@%.4g", line->message, mode->hdisplay, mode->vdisplay,
		mode->flags & DRM_MODE_FLAG_INTERLACE ? "i" : "", 1e9 / (double)mode_refresh_ns(mode));
}

// Each size once, at the first rate that the kernel lists.
static void list_modes(const struct probe *probe, const struct connector *connector) {
	const drmModeModeInfo *modes = connector->info->modes;
	struct error line;
	error_set(&line, "%s offers", connector->name);
	for (int i = 0; i < connector->info->count_modes; i++) {
		if (i == 0 || strcmp(modes[i].name, modes[i - 1].name) != 0) {
			append_mode(&line, &modes[i]);
		}
	}
	probe->handler(probe->context, PROBE_FACT, line.message);
}

static void report_connector(void *context, const struct connector *connector) {
	static const char *const uses[] = {
		[DISPLAY_IF_CONNECTED] = "",
		[DISPLAY_FORCED_ON] = ", forced on",
		[DISPLAY_OFF] = ", turned off",
	};
	struct probe *probe = context;
	probe->has_screen |= connector->is_wanted;
	if (*connector->settings->name) {
		probe->is_present[connector->settings - probe->config->outputs] = true;
	}
	struct error line;
	error_set(&line, "%s is %sconnected%s", connector->name, connector->is_connected ? "" : "not ",
		uses[connector->settings->use]);
	if (connector->is_wanted) {
		error_set(&line, "%s, %s", line.message,
			mode_is_a_guess(&connector->mode) ? "names no preferred mode, and gets" : "and gets");
		append_mode(&line, &connector->mode);
	}
	probe->handler(probe->context, PROBE_FACT, line.message);
	if (connector->info->count_modes > 0) {
		list_modes(probe, connector);
	}
}

static void report_driver(const struct probe *probe, const struct card *card) {
	drmVersion *version = drmGetVersion(card->fd);
	struct error line;
	error_set(&line, "%s has the driver %s%s", card->path, version ? version->name : "?",
		card->crtc_count ? "" : ", and no connectors");
	drmFreeVersion(version);
	probe->handler(probe->context, PROBE_FACT, line.message);
}

// Returns whether its connectors, if any, could be seen.
static bool report_card(struct probe *probe, const char *path) {
	struct card card;
	struct error remark;
	enum verdict verdict = card_open(&card, NULL, path, &remark);
	if (card.fd >= 0) {
		report_driver(probe, &card);
		connectors_visit(&card, probe->config,
			verdict == VERDICT_NO_CONNECTORS ? &(struct verdicts){ 0 } : &probe->verdicts, report_connector,
			probe);
	}
	if (verdict == VERDICT_HELD) {
		probe->handler(probe->context, PROBE_HELD, remark.message);
	} else if (verdict != VERDICT_USABLE) {
		verdicts_add(&probe->verdicts, verdict, "%s", remark.message);
	}
	card_close(&card);
	return card.fd >= 0;
}

static void report_unknown_names(const struct probe *probe) {
	for (size_t i = 0; i < probe->config->count; i++) {
		const char *name = probe->config->outputs[i].name;
		if (*name && !probe->is_present[i]) {
			struct error line;
			error_set(&line, "the configuration names the output %s, which no card has", name);
			probe->handler(probe->context, PROBE_PROBLEM, line.message);
		}
	}
}

void displays_probe(const struct displays_config *config, probe_handler *handler, void *context) {
	static const struct displays_config defaults;
	struct probe probe = { config ?: &defaults, handler, .context = context };
	glob_t paths;
	cards_list(probe.config->card, &paths, &probe.verdicts);
	bool saw_all = paths.gl_pathc > 0;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		saw_all &= report_card(&probe, paths.gl_pathv[i]);
	}
	globfree(&paths);
	if (saw_all) {
		report_unknown_names(&probe);
	}
	struct error problem;
	verdicts_sum_up(&probe.verdicts, probe.has_screen, &problem);
	if (*problem.message) {
		handler(context, PROBE_PROBLEM, problem.message);
	}
}
