// The copy of the indexes. Its file is only added to: the entries that are new, a table of the folder's entries, and a
// seal that says where each folder's table is. The seal is cut off before any file in the folders changes, so a copy
// that has one at a start is right. Once the file is long it is begun afresh.
#include "runtime/index.h"

#include <ctype.h>
#include <string.h>

#include "crc.h"
#include "internal.h"

#define INDEX_PATH CLAW_HOME "/index"
#define LONGEST_INDEX_BYTES (32 * 1024)

static const char *const index_folders[CLAW_INDEXES] = {CLAW_MEMORY, CLAW_SKILLS, CLAW_OWN_TOOLS, CLAW_TEXTS};

// Returns the bit that stands for a name, and for a few others. A FAT card ignores case.
static uint64_t name_bit(const char *name) {
    uint32_t hash = 0;
    for (; *name != '\0' && *name != '/'; name++) {
        hash = (hash + (uint32_t)tolower((unsigned char)*name)) * 0x9E3779B1u;
    }
    return (uint64_t)1 << (hash >> 26);
}

static uint32_t entry_key(const claw_entry_t *entry) {
    uint32_t numbers[] = {entry->size, entry->stamp};
    return crc32_update(crc32_update(CRC32_START, entry->name, strlen(entry->name)), numbers, sizeof numbers);
}

static bool next_counted(claw_t *claw, const claw_index_t *index, claw_entry_t *entry) {
    while (claw_next_entry(claw, index_folders[index->slot], entry)) {
        if (index->counts(claw, entry->name)) {
            return true;
        }
    }
    return false;
}

static bool read_index(claw_t *claw, uint32_t offset, void *bytes, size_t wanted) {
    size_t size = wanted;
    return claw_hold(claw, INDEX_PATH) == CLAW_OK &&
           claw_read((claw_file_t){claw, claw->cache.held_file}, offset, bytes, &size) == CLAW_OK && size == wanted;
}

static bool read_row(claw_t *claw, const claw_index_copy_t *copy, uint32_t number, claw_index_row_t *row) {
    return number < copy->rows && read_index(claw, copy->table + number * (uint32_t)sizeof *row, row, sizeof *row);
}

// Another firmware may describe the files in another way.
static uint32_t seal_check(claw_t *claw, const claw_indexes_t *seal) {
    uint32_t check = crc32_update(CRC32_START, claw->port.version, strlen(claw->port.version));
    return crc32_update(crc32_update(check, seal->copies, sizeof seal->copies), &seal->size, sizeof seal->size);
}

static void forget_index(claw_t *claw) {
    claw->indexes = (claw_indexes_t){0};
    claw->index_sealed = false;
}

static void remove_index(claw_t *claw) {
    if (claw_is_held(claw, INDEX_PATH)) {
        claw_release(claw);
    }
    claw->port.remove(claw->port.context, INDEX_PATH);
    forget_index(claw);
}

void claw_index_load(claw_t *claw) {
    claw_entry_t entry;
    claw_indexes_t *seal = &claw->indexes;
    if (claw_stat(claw, INDEX_PATH, &entry) != CLAW_OK) {
        return;
    }
    claw->index_sealed = entry.size > sizeof *seal &&
                         read_index(claw, entry.size - (uint32_t)sizeof *seal, seal, sizeof *seal) &&
                         seal->size + sizeof *seal == entry.size && seal->check == seal_check(claw, seal);
    claw_release(claw);
    if (!claw->index_sealed) {
        remove_index(claw);
    }
}

static void break_seal(claw_t *claw) {
    if (claw->index_sealed && claw_is_held(claw, INDEX_PATH)) {
        claw_release(claw);
    }
    if (claw->index_sealed && claw->port.truncate(claw->port.context, INDEX_PATH, claw->indexes.size) != CLAW_OK) {
        remove_index(claw);
    }
    claw->index_sealed = false;
}

// Returns a checksum of a folder's names, sizes and stamps, or zero if no file counts.
__attribute__((noinline)) static uint32_t sum_listing(claw_t *claw, const claw_index_t *index) {
    uint32_t sum = 0;
    for (claw_entry_t entry = {0}; next_counted(claw, index, &entry);) {
        uint32_t key = entry_key(&entry);
        sum = crc32_update(sum, &key, sizeof key) | 1;
    }
    return sum;
}

// Returns the old table's row for a file that has not changed, or one with no size.
static claw_index_row_t find_row(claw_t *claw, const claw_index_copy_t *copy, const claw_entry_t *entry,
                                 uint32_t *next) {
    uint32_t key = entry_key(entry);
    claw_index_row_t row;
    for (uint32_t at = *next; (copy->changed & name_bit(entry->name)) == 0 && read_row(claw, copy, at, &row); at++) {
        if (row.key == key) {
            *next = at + 1;
            return row;
        }
    }
    return (claw_index_row_t){.key = key};
}

// Fills claw->rows from the old table, and returns whether the folder has more files than rows.
__attribute__((noinline)) static bool match_rows(claw_t *claw, const claw_index_t *index, uint32_t *count) {
    uint32_t next = 0;
    for (claw_entry_t entry = {0}; next_counted(claw, index, &entry); ++*count) {
        if (*count == CLAW_INDEX_FILES) {
            return true;
        }
        claw->rows[*count] = find_row(claw, &claw->indexes.copies[index->slot], &entry, &next);
    }
    return false;
}

// Adds an entry for each row that lacks one: the name, a terminator, the description, and a byte that says if it
// counts.
static void add_entries(claw_t *claw, const claw_index_t *index, uint32_t count, claw_writer_t *writer) {
    claw_entry_t entry = {0};
    for (claw_index_row_t *row = claw->rows; row < claw->rows + count; row++) {
        if (!next_counted(claw, index, &entry) || entry_key(&entry) != row->key) {
            writer->status = CLAW_FAILED; // It is being edited.
            return;
        }
        if (row->size == 0) {
            uint32_t start = writer->size;
            sink_put(claw_writer_sink(writer), (span_t){entry.name, strlen(entry.name) + 1});
            bool counts = index->describe(claw, entry.name, claw_writer_sink(writer));
            sink_put(claw_writer_sink(writer), span_of(counts ? "+" : "-"));
            row->offset = (uint16_t)(claw->indexes.size + start);
            row->size = (uint16_t)(writer->size - start);
        }
    }
}

__attribute__((noinline)) static void store_index(claw_t *claw, const claw_index_t *index, uint32_t listing) {
    claw_indexes_t *indexes = &claw->indexes;
    claw_index_copy_t copy = {.listing = listing};
    break_seal(claw);
    if (indexes->size > LONGEST_INDEX_BYTES ||
        (indexes->size > 0 && !read_index(claw, indexes->size - 1, &(char){0}, 1))) {
        forget_index(claw);
    }
    copy.more = match_rows(claw, index, &copy.rows);
    claw_release(claw);

    claw_writer_t writer;
    claw_indexes_t known = *indexes;
    (indexes->size == 0 ? claw_create : claw_append)(claw, &writer, INDEX_PATH);
    *indexes = known; // which opening the file has dropped
    add_entries(claw, index, copy.rows, &writer);
    copy.table = indexes->size + writer.size;
    sink_put(claw_writer_sink(&writer), (span_t){(const char *)claw->rows, copy.rows * sizeof *claw->rows});
    indexes->copies[index->slot] = copy;
    indexes->size += writer.size;
    indexes->check = seal_check(claw, indexes);
    sink_put(claw_writer_sink(&writer), (span_t){(const char *)indexes, sizeof *indexes});
    claw->index_sealed = true;
    if (claw_commit(&writer) != CLAW_OK || indexes->size > UINT16_MAX) {
        remove_index(claw);
    }
}

// Compares the copy with its folder, once in a job and after each change, unless claw->rows is in use.
static void check_index(claw_t *claw, const claw_index_t *index) {
    claw_index_copy_t *copy = &claw->indexes.copies[index->slot];
    if (claw->cache.listed[index->slot] || claw->in_exchange) {
        return;
    }
    claw->cache.listed[index->slot] = true;
    uint32_t listing = sum_listing(claw, index);
    claw->cache.empty[index->slot] = listing == 0;
    if (listing != 0 && (copy->listing != listing || copy->changed != 0)) {
        store_index(claw, index, listing);
    }
}

// Returns false if the copy does not have that row.
static bool read_entry(claw_t *claw, const claw_index_copy_t *copy, claw_indexed_t *place, bool *counts) {
    claw_index_row_t row;
    char name[CLAW_NAME_BYTES] = "";
    char mark = 0;
    if (!read_row(claw, copy, place->row, &row) || !read_index(claw, row.offset + row.size - 1u, &mark, 1) ||
        !read_index(claw, row.offset, name, row.size < sizeof name ? row.size - 1u : sizeof name - 1)) {
        return false;
    }
    uint32_t named = (uint32_t)strlen(name) + 1;
    memcpy(place->entry.name, name, sizeof name);
    place->about = (claw_extent_t){row.offset + named, row.size > named ? row.size - named - 1 : 0};
    *counts = mark == '+';
    return true;
}

bool claw_index_next(claw_t *claw, const claw_index_t *index, claw_indexed_t *place) {
    static const claw_index_copy_t none = {0};
    check_index(claw, index);
    bool checked = claw->cache.listed[index->slot];
    const claw_index_copy_t *copy = checked ? &claw->indexes.copies[index->slot] : &none;
    bool counts = false;
    while (!counts && !(checked && claw->cache.empty[index->slot])) {
        if (copy->listing != 0 && place->row >= copy->rows && !copy->more) {
            break;
        }
        if (!read_entry(claw, copy, place, &counts)) {
            // The folder has more files, the storage is full, or the copy was deleted.
            if (place->row < copy->rows) {
                remove_index(claw);
            }
            if (!next_counted(claw, index, &place->entry)) {
                break;
            }
            place->about = (claw_extent_t){0};
            counts = index->describe(claw, place->entry.name, (sink_t){0});
        }
        place->row++;
    }
    return counts;
}

void claw_index_describe(claw_t *claw, const claw_index_t *index, const claw_indexed_t *place, sink_t sink) {
    if (place->about.offset != 0) {
        claw_copy_path(claw, INDEX_PATH, place->about, sink);
    } else {
        index->describe(claw, place->entry.name, sink);
    }
}

// Returns the size of the start that two paths share. A FAT card ignores case.
static size_t shared_start(const char *one, const char *other) {
    size_t size = 0;
    while (one[size] != '\0' && tolower((unsigned char)one[size]) == tolower((unsigned char)other[size])) {
        size++;
    }
    return size;
}

void claw_index_drop(claw_t *claw, const char *path) {
    if (strcmp(path, INDEX_PATH) == 0) {
        forget_index(claw);
    }
    for (int slot = 0; slot < CLAW_INDEXES; slot++) {
        const char *folder = index_folders[slot];
        size_t shared = shared_start(folder, path);
        bool inside = folder[shared] == '\0' && path[shared] == '/';
        if (inside || (path[shared] == '\0' && (folder[shared] == '\0' || folder[shared] == '/'))) {
            claw_index_copy_t *copy = &claw->indexes.copies[slot];
            uint64_t changed = copy->changed | (inside ? name_bit(path + shared + 1) : UINT64_MAX);
            claw->cache.listed[slot] = false;
            if (copy->listing != 0 && changed != copy->changed) {
                copy->changed = changed;
                break_seal(claw);
            }
        }
    }
}
