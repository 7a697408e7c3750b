#include "base/array.h"
#include "support/check.h"

static void items_survive_growth_which_is_rare(void **state) {
	struct array array = { 0 };
	int growths = 0;
	for (int i = 0; i < 1000; i++) {
		growths += array.count == array.capacity;
		*(int *)array_push(&array, sizeof(int)) = i;
	}
	assert_int_equal(array.count, 1000);
	assert_in_range(growths, 1, 11);
	for (int i = 0; i < 1000; i++) {
		assert_int_equal(((int *)array.items)[i], i);
	}
	array_finish(&array);
	assert_null(array.items);
	assert_int_equal(array.count, 0);
}

static void a_size_that_overflows_leaves_the_array_as_it_was(void **state) {
	struct array array = { 0 };
	*(int *)array_push(&array, sizeof(int)) = 7;
	struct array before = array;
	assert_false(array_reserve(&array, SIZE_MAX / 2, sizeof(int)));
	assert_memory_equal(&array, &before, sizeof(array));
	assert_int_equal(*(int *)array.items, 7);
	array_finish(&array);
}

int main(void) {
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(items_survive_growth_which_is_rare),
		cmocka_unit_test(a_size_that_overflows_leaves_the_array_as_it_was),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
