// A page that moves steadily allocates nothing, and a draw that runs out of memory spoils no later one.
#include "allocators.h"
#include "page_fixture.h"

// The formatter would take JSON for C.
// clang-format off
#define FOREVER(property, ...) "\"animate\": {\"" #property "\": {\"to\": " #__VA_ARGS__ ", " \
	"\"duration\": 0.5, \"repeat\": \"forever\"}}"
#define WORLD JSON("children": [{"type": "light"}, {"type": "mesh", "mesh": "m"}])

static const char busy_page[] = "{\"scene\": {" JSON("meshes": {"m": {"positions": [-1,-1,0, 1,-1,0, 0,1,0]}},)
	"\"children\": [{\"type\": \"view3d\", " WORLD "},"
	"{\"type\": \"view3d\", \"size\": [50, 50], \"rotation\": 9, " WORLD ", " FOREVER(ambient, "red") "},"
	"{\"type\": \"rect\", \"size\": [40, 40], \"stroke\": \"red\", " FOREVER(rotation, 90) "},"
	"{\"type\": \"rect\", \"size\": [40, 40], \"position\": [-900, 0], " FOREVER(position, [99, 0]) "},"
	JSON({"type": "row", "position": [0, 99], "opacity": 0.5, "clip": true, "radius": 9, "children":) "["
	"{\"type\": \"ellipse\", \"size\": [9, 30], \"blur\": 2, " FOREVER(size, [60, 30]) "},"
	JSON({"type": "text", "text": "Oak", "stroke": "blue", "fill": {"type": "linear", "stops": ["red", "lime"]}},)
	JSON({"type": "image", "src": "loop", "size": [9, 9], "mask": "arc"}, {"type": "image", "src": "plan"},)
	"{\"type\": \"arc\", \"id\": \"arc\", \"size\": [20, 20], \"sweep\": 9, " FOREVER(sweep, 300) "}]}]}}";
	// clang-format on

	static void play_round(int round) {
		for (int frame = 0; frame < 30; frame++) {
			draw_at(round * 500 + frame * 500 / 30);
		}
	}

	static void a_steady_frame_allocates_nothing(void **state) {
		show_json(parse_json(busy_page));
		play_round(0);
		allocations = 0;
		play_round(1);
		play_round(2);
		assert_true(screen.damage.tiles_drawn > 0);
		assert_int_equal(allocations, 0);
	}

	static void any_allocation_of_a_draw_may_fail(void **state) {
		json_t *params = parse_json(busy_page);
		struct raster_surface expected = screen.surface;
		show_json(json_incref(params));
		draw_at(200);
		screen.surface = surface_create(expected.width, expected.height);
		long successes = 0;
		for (bool has_failed = true; has_failed; successes++) {
			stage_destroy(&screen.stage);
			screen.stage = stage_create();
			stage_send(&screen.stage, 0, params);
			memset(screen.surface.pixels, 0, expected.pitch * expected.height);
			until_failure = successes;
			int status = try_draw(1);
			has_failed = until_failure < 0;
			until_failure = -1;
			assert_true(status == 0 || (has_failed && status == -ENOMEM));
			draw_at(200);
			assert_memory_equal(screen.surface.pixels, expected.pixels, expected.pitch * expected.height);
		}
		assert_true(successes > 40);
		free(expected.pixels);
		json_decref(params);
	}

	int main(void) {
		const struct CMUnitTest tests[] = {
			PAGE_TEST(a_steady_frame_allocates_nothing),
			PAGE_TEST(any_allocation_of_a_draw_may_fail),
		};
		return cmocka_run_group_tests(tests, NULL, NULL);
	}
