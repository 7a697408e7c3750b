// Checks that the arrays of a mesh agree with each other.
#include "scene/resource/mesh.h"

static const char *const needs[] = {
	[TOPOLOGY_TRIANGLES] = "triangles take 3 each",
	[TOPOLOGY_LINES] = "lines take 2 each",
	[TOPOLOGY_LINE_STRIP] = "a line strip takes 2 or more",
	[TOPOLOGY_LINE_LOOP] = "a line loop takes 2 or more",
	[TOPOLOGY_TRIANGLE_STRIP] = "a triangle strip takes 3 or more",
	[TOPOLOGY_TRIANGLE_FAN] = "a triangle fan takes 3 or more",
	[TOPOLOGY_QUADS] = "quads take 4 each",
	[TOPOLOGY_QUAD_STRIP] = "a quad strip takes an even number from 4 up",
	[TOPOLOGY_POLYGON] = "a polygon takes 3 or more",
};

static const char *name_of(enum mesh_attribute attribute) {
	return mesh_table.properties[attribute].name;
}

struct faces mesh_faces(const struct mesh *mesh) {
	const struct mesh_settings *settings = &mesh->settings;
	return (struct faces){
		.topology =
			mesh->arrays[MESH_FACES] && !settings->has_topology ? TOPOLOGY_POLYGON : settings->topology,
		.positions = mesh_numbers(mesh, MESH_POSITIONS),
		.indices = mesh_numbers(mesh, MESH_INDICES),
		.count = mesh_count(mesh, mesh->arrays[MESH_INDICES] ? MESH_INDICES : MESH_POSITIONS),
		.runs = mesh_numbers(mesh, MESH_FACES),
		.run_count = mesh_count(mesh, MESH_FACES),
	};
}

static bool check_apart(struct reader *reader, const struct place *place, const struct mesh *mesh,
	enum mesh_attribute one, enum mesh_attribute other) {
	return !mesh->arrays[one] || !mesh->arrays[other] ||
		reader_invalid(reader, PLACE_KEY(place, name_of(one)), "cannot be used with \"%s\"", name_of(other));
}

static bool check_vertices(struct reader *reader, const struct place *place, const struct mesh *mesh) {
	size_t count = mesh_count(mesh, MESH_POSITIONS);
	for (int i = MESH_NORMALS; i < MESH_FACE_COLORS; i++) {
		if (mesh->arrays[i] && mesh_count(mesh, i) != count) {
			return reader_invalid(reader, PLACE_KEY(place, name_of(i)),
				"has %zu vertices, but positions has %zu", mesh_count(mesh, i), count);
		}
	}
	return check_apart(reader, place, mesh, MESH_UVWS, MESH_UVS) &&
		check_apart(reader, place, mesh, MESH_FACE_COLORS, MESH_COLORS);
}

// `place` is that of the faces if there are any, and else of the corners.
static bool check_runs(struct reader *reader, const struct place *place, const struct faces *faces) {
	const char *corners = faces->indices ? "indices" : "vertices";
	if (!faces->runs) {
		return topology_fits(faces->topology, faces->count) ||
			reader_invalid(
				reader, place, "has %zu %s, but %s", faces->count, corners, needs[faces->topology]);
	}
	unsigned long long total = 0;
	for (size_t i = 0; i < faces->run_count; i++) {
		if (!topology_fits(faces->topology, faces->runs[i])) {
			return reader_invalid(reader, PLACE_INDEX(place, i), "has %u corners, but %s", faces->runs[i],
				needs[faces->topology]);
		}
		total += faces->runs[i];
	}
	return total == faces->count ||
		reader_invalid(
			reader, place, "add up to %llu corners, but there are %zu %s", total, faces->count, corners);
}

static bool check_indices(struct reader *reader, const struct place *place, const struct faces *faces,
	size_t vertex_count, bool are_faces_nested) {
	size_t wrong = 0;
	while (faces->indices && wrong < faces->count && faces->indices[wrong] < vertex_count) {
		wrong++;
	}
	if (!faces->indices || wrong == faces->count) {
		return true;
	}
	size_t face = 0;
	size_t corner = wrong;
	while (are_faces_nested && faces->runs && corner >= faces->runs[face]) {
		corner -= faces->runs[face++];
	}
	const struct place *list =
		are_faces_nested ? PLACE_INDEX(PLACE_KEY(place, "faces"), face) : PLACE_KEY(place, "indices");
	return reader_invalid(reader, PLACE_INDEX(list, corner), "index %u is out of range for %zu vertices",
		faces->indices[wrong], vertex_count);
}

bool mesh_check(
	struct reader *reader, const struct place *place, const struct mesh *mesh, bool are_faces_nested) {
	const struct faces faces = mesh_faces(mesh);
	const struct place *here = PLACE_KEY(place,
		name_of(faces.runs      ? MESH_FACES
				: faces.indices ? MESH_INDICES
								: MESH_POSITIONS));
	if (!check_vertices(reader, place, mesh) || !check_runs(reader, here, &faces)) {
		return false;
	}
	const struct face_totals totals = faces_count(&faces);
	if (totals.primitives > RASTER_MAX_PRIMITIVES) {
		return reader_too_many(reader, here, "a mesh", RASTER_MAX_PRIMITIVES, "triangles, lines or points");
	}
	if (mesh->arrays[MESH_FACE_COLORS] && mesh_count(mesh, MESH_FACE_COLORS) != totals.faces) {
		return reader_invalid(reader, PLACE_KEY(place, "face_colors"),
			"has %zu colours, but there are %zu faces", mesh_count(mesh, MESH_FACE_COLORS), totals.faces);
	}
	return check_indices(reader, place, &faces, mesh_count(mesh, MESH_POSITIONS), are_faces_nested);
}
