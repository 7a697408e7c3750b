#include "rasterd-decode-model/importer.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "rasterd-decode-model/fragment.h"

struct folder {
	char name[16];
	struct bytes bytes;
	importer_finder *find;
	const void *context;
};

struct stream {
	struct aiFile file;
	struct bytes bytes;
	size_t position;
};

static size_t stream_read(struct aiFile *file, char *buffer, size_t size, size_t count) {
	struct stream *stream = (struct stream *)file;
	count = size > 0 ? MIN(count, (stream->bytes.size - stream->position) / size) : 0;
	memcpy(buffer, stream->bytes.data + stream->position, size * count);
	stream->position += size * count;
	return count;
}

static size_t stream_tell(struct aiFile *file) {
	return ((struct stream *)file)->position;
}

static size_t stream_size(struct aiFile *file) {
	return ((struct stream *)file)->bytes.size;
}

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
	struct stream *stream = (struct stream *)file;
	offset += origin == aiOrigin_CUR ? stream->position : origin == aiOrigin_END ? stream->bytes.size : 0;
	if (offset > stream->bytes.size) {
		return aiReturn_FAILURE;
	}
	stream->position = offset;
	return aiReturn_SUCCESS;
}

static struct aiFile *stream_open(struct aiFileIO *io, const char *path, const char *mode) {
	(void)mode;
	const struct folder *folder = (const struct folder *)io->UserData;
	const char *name = basename(path);
	struct bytes bytes = folder->bytes;
	if (strcmp(name, folder->name) != 0) {
		bytes = folder->find ? folder->find(folder->context, name) : (struct bytes){ 0 };
	}
	if (!bytes.data) {
		return NULL;
	}
	struct stream *stream = fragment_allocate(1, sizeof(*stream));
	stream->file = (struct aiFile){
		.ReadProc = stream_read, .TellProc = stream_tell, .FileSizeProc = stream_size, .SeekProc = stream_seek
	};
	stream->bytes = bytes;
	return &stream->file;
}

static void stream_close(struct aiFileIO *io, struct aiFile *file) {
	(void)io;
	free(file);
}

const struct aiScene *importer_read(
	const char *format, struct bytes bytes, importer_finder *find, const void *context) {
	struct folder folder = { .bytes = bytes, .find = find, .context = context };
	snprintf(folder.name, sizeof(folder.name), "model.%s", format);
	struct aiFileIO io = { stream_open, stream_close, (char *)&folder };
	const struct aiScene *scene = aiImportFileEx(folder.name, 0, &io);
	if (!scene && strstr(aiGetErrorString(), "bad_alloc")) {
		output_failure("the %s file needs more memory than a model may have", format);
	}
	if (!scene) {
		const char *cause = aiGetErrorString();
		size_t length = strlen(format);
		bool names_format = strncasecmp(cause, format, length) == 0 && strncmp(cause + length, ": ", 2) == 0;
		output_damaged(format, names_format ? cause + length + 2 : cause);
	}
	return scene;
}

static void push(struct array *array, uint32_t number) {
	*(uint32_t *)output_require(array_push(array, sizeof(number))) = number;
}

void importer_faces(const char *format, const struct aiMesh *mesh, unsigned least, unsigned most,
	struct array *indices, struct array *sizes) {
	for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces; face++) {
		if (face->mNumIndices < least || face->mNumIndices > most) {
			continue;
		}
		for (unsigned i = 0; i < face->mNumIndices; i++) {
			if (face->mIndices[i] >= mesh->mNumVertices) {
				output_failure("the %s file is damaged: a face has vertex %d, but there are only %u", format,
					(int)face->mIndices[i], mesh->mNumVertices);
			}
			push(indices, face->mIndices[i]);
		}
		if (sizes) {
			push(sizes, face->mNumIndices);
		}
	}
}
