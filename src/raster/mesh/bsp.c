#include "raster/mesh/bsp.h"

#include <stdlib.h>

#include "base/util.h"
#include "raster/mesh/pieces.h"

enum {
	MAX_TRIANGLES = 1 << 16, // a larger tree would hold up the frame that builds it
	MAX_SPLITS = 64,
	MAX_TRIANGLES_TO_SPLIT = 64,
	TESTS_PER_TRIANGLE = 96, // against planes; enough for a tree that is anywhere near balanced
	CANDIDATES = 6,
};

static const uint32_t none = UINT32_MAX;

// Of pieces, in the order of their triangles.
struct list {
	uint32_t first, last, count;
};

struct branch {
	struct list list; // all below it, and once it has its plane, those that lie in that
	struct bsp_node node;
};

struct builder {
	struct pieces pieces;
	struct array branches;
	ptrdiff_t tests_left, splits_left;
	bool out_of_memory;
};

static struct branch *branch_at(const struct builder *builder, size_t index) {
	return (struct branch *)builder->branches.items + index;
}

static void list_append(struct builder *builder, struct list *list, uint32_t piece) {
	*(list->count++ ? &piece_at(&builder->pieces, list->last)->next : &list->first) = piece;
	piece_at(&builder->pieces, piece)->next = none;
	list->last = piece;
}

static bool add_branch(struct builder *builder, struct list list) {
	struct branch *branch = array_push(&builder->branches, sizeof(*branch));
	if (branch) {
		*branch = (struct branch){ .list = list };
	}
	builder->out_of_memory |= !branch;
	return branch;
}

// Stops counting at `most`.
static ptrdiff_t count_splits(struct builder *builder, struct list list, uint32_t splitter, ptrdiff_t most) {
	struct plane plane = piece_plane(&builder->pieces, splitter);
	ptrdiff_t splits = 0;
	for (uint32_t i = list.first; i != none && splits < most; i = piece_at(&builder->pieces, i)->next) {
		splits += piece_side(&builder->pieces, i, plane) == SIDE_BOTH;
		builder->tests_left--;
	}
	return splits;
}

// The first that splits nothing, else the one that splits least; or none, if all split too much.
static uint32_t choose_splitter(struct builder *builder, struct list list) {
	uint32_t best = none;
	ptrdiff_t least = builder->splits_left + 1;
	for (uint32_t turn = 0; turn < MIN(list.count, CANDIDATES) && least > 0; turn++) {
		uint32_t candidate = list.first;
		// From the middle of the list on, which balances the tree of a mesh that was given in order.
		for (uint32_t i = (list.count / 2 + turn * MAX(list.count / CANDIDATES, 1)) % list.count; i > 0;
			 i--) {
			candidate = piece_at(&builder->pieces, candidate)->next;
		}
		ptrdiff_t splits = count_splits(builder, list, candidate, least);
		best = splits < least ? candidate : best;
		least = MIN(splits, least);
	}
	builder->splits_left -= least;
	return best;
}

static bool divide_branch(struct builder *builder, size_t index) {
	struct pieces *pieces = &builder->pieces;
	uint32_t splitter = choose_splitter(builder, branch_at(builder, index)->list);
	if (splitter == none || builder->tests_left < 0) {
		return false;
	}
	struct plane plane = piece_plane(pieces, splitter);
	struct list lists[SIDE_BOTH] = { 0 };
	for (uint32_t i = branch_at(builder, index)->list.first, next; i != none; i = next) {
		next = piece_at(pieces, i)->next;
		enum side side = i == splitter ? SIDE_WITHIN : piece_side(pieces, i, plane);
		if (side == SIDE_BOTH) {
			if (!piece_split(pieces, i, plane)) {
				builder->out_of_memory = true;
				return false;
			}
			list_append(builder, &lists[SIDE_IN_FRONT], (uint32_t)pieces->items.count - 1);
			side = SIDE_BEHIND;
		}
		list_append(builder, &lists[side], i);
	}
	struct bsp_node node = { .plane[3] = (float)plane.offset };
	vec3_store(node.plane, plane.normal);
	for (int side = 0; side < 2; side++) {
		struct list list = lists[SIDE_BEHIND + side];
		node.children[side] = list.count ? (uint32_t)builder->branches.count : 0;
		if (list.count && !add_branch(builder, list)) {
			return false;
		}
	}
	*branch_at(builder, index) = (struct branch){ lists[SIDE_WITHIN], node };
	return true;
}

static bool grow_tree(struct builder *builder) {
	struct list all = { 0 };
	for (uint32_t i = 0; i < builder->pieces.items.count; i++) {
		if (piece_at(&builder->pieces, i)->cluster &&
			vec3_length(piece_plane(&builder->pieces, i).normal) > 0) {
			list_append(builder, &all, i);
		}
	}
	bool ok = all.count > 0 && add_branch(builder, all);
	for (size_t i = 0; ok && i < builder->branches.count; i++) {
		ok = divide_branch(builder, i);
	}
	return ok;
}

// Once anything is split, each piece becomes triangles of a new mesh, which are numbered as they come.
static bool list_triangles(
	struct builder *builder, struct list list, struct array *numbers, struct array *floats) {
	const struct pieces *pieces = &builder->pieces;
	bool is_split = pieces->items.count > pieces->mesh->primitive_count;
	for (uint32_t i = list.first; i != none; i = piece_at(pieces, i)->next) {
		if (is_split && !piece_write(pieces, i, floats)) {
			return false;
		}
		size_t end = is_split ? floats->count / pieces->mesh->vertex_floats / 3 : numbers->count + 1;
		if (!array_reserve(numbers, end, sizeof(uint32_t))) {
			return false;
		}
		for (; numbers->count < end; numbers->count++) {
			((uint32_t *)numbers->items)[numbers->count] = is_split ? (uint32_t)numbers->count : i;
		}
	}
	return true;
}

static bool write_tree(struct builder *builder, struct bsp *bsp) {
	struct array numbers = { 0 }, floats = { 0 };
	bsp->node_count = builder->branches.count;
	bsp->nodes = calloc(bsp->node_count + 1, sizeof(*bsp->nodes));
	bool ok = bsp->nodes;
	for (size_t i = bsp->node_count; ok && i-- > 0;) {
		struct bsp_node *node = &bsp->nodes[i];
		*node = branch_at(builder, i)->node;
		node->first = (uint32_t)numbers.count;
		ok = list_triangles(builder, branch_at(builder, i)->list, &numbers, &floats);
		node->count = (uint32_t)numbers.count - node->first;
		for (int side = 0; side < 2; side++) {
			const struct bsp_node *child = &bsp->nodes[node->children[side]];
			node->sizes[side] = node->children[side] ? child->count + child->sizes[0] + child->sizes[1] : 0;
		}
	}
	bsp->numbers = numbers.items;
	if (ok && floats.count > 0) {
		bsp->pieces = mesh_create_from_corners(builder->pieces.mesh, floats.items, numbers.count, NULL);
		ok = bsp->pieces;
	}
	array_finish(&floats);
	return ok;
}

static struct bsp *bsp_create(const struct raster_mesh *mesh) {
	struct bsp *bsp = calloc(1, sizeof(*bsp));
	if (!bsp || mesh->cluster_count == 0 || mesh->primitive_count > MAX_TRIANGLES) {
		return bsp;
	}
	struct builder builder = {
		.tests_left = (ptrdiff_t)TESTS_PER_TRIANGLE * (mesh->primitive_count + MAX_SPLITS),
		.splits_left = mesh->primitive_count <= MAX_TRIANGLES_TO_SPLIT ? MAX_SPLITS : 0,
	};
	bool ok = pieces_init(&builder.pieces, mesh) &&
		(grow_tree(&builder) ? write_tree(&builder, bsp) : !builder.out_of_memory);
	pieces_finish(&builder.pieces);
	array_finish(&builder.branches);
	if (!ok) {
		bsp_destroy(bsp);
		return NULL;
	}
	return bsp;
}

const struct bsp *bsp_of(const struct raster_mesh *mesh) {
	struct bsp *known = mesh->bsp;
	if (known) {
		return known;
	}
	struct bsp *built = bsp_create(mesh);
	if (built && !atomic_compare_exchange_strong(&((struct raster_mesh *)mesh)->bsp, &known, built)) {
		bsp_destroy(built);
		return known;
	}
	return built;
}

// NOLINTNEXTLINE(misc-no-recursion): the pieces have no tree of their own
void bsp_destroy(struct bsp *bsp) {
	if (!bsp) {
		return;
	}
	raster_mesh_destroy(bsp->pieces);
	free(bsp->numbers);
	free(bsp->nodes);
	free(bsp);
}

void bsp_rank(const struct bsp *bsp, const float viewer[4], uint32_t *ranks) {
	// Until its turn, a node's first triangle holds the rank at which all below the node start.
	ranks[bsp->numbers[bsp->nodes->first]] = 0;
	for (const struct bsp_node *node = bsp->nodes; node < bsp->nodes + bsp->node_count; node++) {
		const float *plane = node->plane;
		int far =
			plane[0] * viewer[0] + plane[1] * viewer[1] + plane[2] * viewer[2] + plane[3] * viewer[3] < 0;
		uint32_t start = ranks[bsp->numbers[node->first]], own = start + node->sizes[far];
		for (int side = 0; side < 2; side++) {
			if (node->sizes[side]) {
				ranks[bsp->numbers[bsp->nodes[node->children[side]].first]] =
					side == far ? start : own + node->count;
			}
		}
		for (uint32_t i = 0; i < node->count; i++) {
			ranks[bsp->numbers[node->first + i]] = own + i;
		}
	}
}
