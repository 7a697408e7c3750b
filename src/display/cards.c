#include "display/cards.h"

#include <errno.h>
#include <libudev.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "display/backend.h"
#include "display/kms.h"

void cards_doubt(struct cards *cards) {
	struct card *card;
	LIST_FOREACH(card, &cards->list, link) {
		card->is_probed = false;
	}
}

void cards_give_up(struct cards *cards) {
	struct card *card;
	LIST_FOREACH(card, &cards->list, link) {
		card->is_given_up = true;
	}
}

static int on_hotplug(sd_event_source *source, int fd, uint32_t events, void *context) {
	(void)source, (void)fd, (void)events;
	struct cards *cards = context;
	struct udev_device *device = udev_monitor_receive_device(cards->monitor);
	if (device || errno == ENOBUFS) { // which means that events were dropped
		cards_doubt(cards);
		display_timer_set(cards->owner, 0);
	}
	udev_device_unref(device);
	return 0;
}

// The kernel's own events come even where udevd does not run. If udevd has yet to set a new card's
// permissions, a later search opens it.
static bool watch_udev(struct cards *cards) {
	cards->udev = udev_new();
	cards->monitor = udev_monitor_new_from_netlink(cards->udev, "kernel");
	return cards->monitor &&
		udev_monitor_filter_add_match_subsystem_devtype(cards->monitor, "drm", NULL) >= 0 &&
		udev_monitor_enable_receiving(cards->monitor) >= 0 &&
		sd_event_add_io(cards->loop, &cards->events, udev_monitor_get_fd(cards->monitor), EPOLLIN, on_hotplug,
			cards) >= 0;
}

bool cards_init(
	struct cards *cards, sd_event *loop, struct seat *seat, sd_event_source *owner, struct error *error) {
	const char *api = getenv("RASTERD_KMS") ?: "";
	*cards = (struct cards){ loop, seat, owner, .allows_atomic = !*api };
	if (*api && strcmp(api, "legacy") != 0) {
		return error_set(error, "RASTERD_KMS must be \"legacy\" or unset");
	}
	return watch_udev(cards) || error_set(error, "cannot watch udev for displays");
}

static void close_unused(struct cards *cards) {
	for (struct card *card = LIST_FIRST(&cards->list), *next; card; card = next) {
		next = LIST_NEXT(card, link);
		if (card->is_given_up && !card_is_used(card)) {
			LIST_REMOVE(card, link);
			card_close(card);
			free(card);
		}
	}
}

void cards_finish(struct cards *cards) {
	cards_give_up(cards);
	close_unused(cards);
	sd_event_source_disable_unref(cards->events);
	udev_monitor_unref(cards->monitor);
	udev_unref(cards->udev);
}

void cards_list(const char *only, glob_t *paths, struct verdicts *verdicts) {
	*paths = (glob_t){ 0 };
	char *real = *only ? realpath(only, NULL) : NULL; // it may be a link in /dev/dri/by-path
	const char *pattern = *only ? only : "/dev/dri/card*";
	if (glob(real ?: pattern, 0, NULL, paths) != 0) {
		verdicts_add(verdicts, VERDICT_NO_CARD, "there is no %s", pattern);
	}
	free(real);
}

static bool is_listed(const glob_t *paths, const char *path) {
	for (size_t i = 0; i < paths->gl_pathc; i++) {
		if (strcmp(paths->gl_pathv[i], path) == 0) {
			return true;
		}
	}
	return false;
}

static bool is_open(const struct cards *cards, const char *path) {
	const struct card *card = LIST_FIRST(&cards->list);
	while (card && strcmp(card->path, path) != 0) {
		card = LIST_NEXT(card, link);
	}
	return card;
}

static enum verdict add_card(struct cards *cards, const char *path, struct error *remark) {
	struct card *card = malloc(sizeof(*card));
	if (!card) {
		error_set(remark, "%s cannot be opened (out of memory)", path);
		return VERDICT_CANNOT_OPEN;
	}
	enum verdict verdict = card_open(card, cards->seat, path, remark);
	if (verdict == VERDICT_USABLE && !kms_watch_card(card, cards->loop, remark)) {
		verdict = VERDICT_CANNOT_OPEN;
	}
	if (verdict != VERDICT_USABLE) {
		card_close(card);
		free(card);
		return verdict;
	}
	card->is_atomic = cards->allows_atomic && drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	// In the order of their paths, which is the order that the outputs are announced in.
	struct card *before = NULL;
	for (struct card *other = LIST_FIRST(&cards->list); other; other = LIST_NEXT(other, link)) {
		before = strcmp(other->path, path) < 0 ? other : before;
	}
	if (before) {
		LIST_INSERT_AFTER(before, card, link);
	} else {
		LIST_INSERT_HEAD(&cards->list, card, link);
	}
	return verdict;
}

bool cards_update(struct cards *cards, const char *only, struct verdicts *verdicts) {
	if (!seat_is_active(cards->seat)) {
		close_unused(cards);
		verdicts_add(verdicts, VERDICT_NO_SEAT, "the seat is not ours at the moment");
		return true;
	}
	glob_t paths;
	cards_list(only, &paths, verdicts);
	struct card *card;
	LIST_FOREACH(card, &cards->list, link) {
		card->is_given_up |=
			!is_listed(&paths, card->path) || !card_is_present(card) || !drmIsMaster(card->fd);
	}
	close_unused(cards);
	bool any_held = false;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		struct error remark;
		enum verdict verdict =
			is_open(cards, paths.gl_pathv[i]) ? VERDICT_USABLE : add_card(cards, paths.gl_pathv[i], &remark);
		if (verdict != VERDICT_USABLE) {
			verdicts_add(verdicts, verdict, "%s", remark.message);
		}
		any_held |= verdict == VERDICT_HELD;
	}
	globfree(&paths);
	return any_held;
}
