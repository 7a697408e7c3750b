// An SVG file is refused, or becomes JSON. The decoder ends by exiting and frees nothing, so this leaks.
#include <jansson.h>
#include <setjmp.h>

#include "fuzz.h"
#include "rasterd-decode/formats.h"
#include "rasterd-decode/output.h"

static jmp_buf *refusal;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__attribute__((noreturn)) void __real__exit(int status);

void __wrap__exit(int status) {
	if (refusal) {
		longjmp(*refusal, 1);
	}
	__real__exit(status);
}

void __wrap_output_drawing(
	const char *json, size_t size, const struct decoded_attachment *attachments, size_t count) {
	json_error_t error;
	json_t *drawing = json_loadb(json, size, JSON_REJECT_DUPLICATES, &error);
	REQUIRE(json_is_array(json_object_get(drawing, "children")));
	json_decref(drawing);
}
// NOLINTEND(bugprone-reserved-identifier)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	jmp_buf here;
	refusal = &here;
	if (size > 0 && setjmp(here) == 0) {
		format_decode_svg(data, size);
	}
	refusal = NULL;
	return 0;
}
