#include "lib/check/difference_text.h"

#include "lib/type/value.h"

#include <ctype.h>
#include <math.h>

enum { SHOWN_BYTES = 32, MAP_COLUMNS = 64, MAP_ROWS = 32 };

static void print_string(FILE *stream, const unsigned char *bytes, size_t count)
{
    fputc('"', stream);
    for (size_t i = 0; i < latput_min(count, SHOWN_BYTES) && bytes[i]; i++)
        fprintf(stream,
                isascii(bytes[i]) && isprint(bytes[i]) && !strchr("\"\\", bytes[i]) ? "%c"
                                                                                    : "\\%03o",
                bytes[i]);
    fputs(count > SHOWN_BYTES + 1 ? "\"..." : "\"", stream);
}

/* A pointer into a buffer is shown as its offset there. */
static void print_output(FILE *stream, const struct latput_guarded_call *guarded,
                         const struct latput_type *type, const void *value)
{
    if (!type) {
        const struct latput_pointee *pointee = value;
        print_string(stream, pointee->bytes, pointee->count);
        return;
    }
    for (size_t i = 0; guarded && latput_is_pointer(type) && i < guarded->inputs->buffer_count;
         i++) {
        uintptr_t address;
        memcpy(&address, value, sizeof address);
        if (latput_guarded_covers(&guarded->buffers[i], address)) {
            fprintf(stream, "%s%+td", latput_buffer_name(&guarded->inputs->buffers[i]),
                    (ptrdiff_t)(address - (uintptr_t)latput_guarded_pointer(&guarded->buffers[i])));
            return;
        }
    }
    latput_value_print(stream, type, value);
}

struct position {
    size_t row, column;
};

static struct position position_of(const struct latput_guarded_buffer *buffer,
                                   const struct latput_difference *difference)
{
    const ptrdiff_t offset =
                        (const unsigned char *)difference->got - latput_guarded_pointer(buffer),
                    stride = buffer->extent.stride;
    const ptrdiff_t row =
        buffer->extent.rows > 1 ? (offset + (stride < 0 ? stride + 1 : 0)) / stride : 0;

    return (struct position){row, (size_t)(offset - row * stride) / difference->type->size};
}

void latput_difference_describe(char text[LATPUT_MAX_TEXT],
                                const struct latput_guarded_call *guarded,
                                const struct latput_difference *difference, const char *baseline)
{
    FILE *stream = fmemopen(memset(text, 0, LATPUT_MAX_TEXT), LATPUT_MAX_TEXT - 1, "w");

    if (!stream)
        return;
    if (difference->buffer >= 0) {
        const struct latput_buffer *wanted = &guarded->inputs->buffers[difference->buffer];
        struct position position = position_of(&guarded->buffers[difference->buffer], difference);
        fputs(latput_buffer_name(wanted), stream);
        if (wanted->is_plane)
            fprintf(stream, " at column %zu of row %zu is ", position.column, position.row);
        else
            fprintf(stream, "[%zu] is ", position.column);
    } else {
        fputs(difference->is_pointee && difference->type ? "returns a pointer to " : "returns ",
              stream);
    }
    print_output(stream, guarded, difference->type, difference->got);
    fprintf(stream, " where %s gives ", baseline);
    print_output(stream, guarded, difference->type, difference->wanted);
    fclose(stream);
}

static bool is_shown_in_hex(const struct latput_type *type)
{
    return type->form == LATPUT_SCALAR && type->size <= 8 &&
           (type->size == 1 || type->fields->kind == LATPUT_UNSIGNED);
}

static size_t shown_elements(const struct latput_type *type)
{
    return type->size == 1 ? SHOWN_BYTES * 3 / 4
                           : latput_max(SHOWN_BYTES / latput_max(type->size, 4), 1);
}

/* From element FIRST of COUNT, as far as a line goes. */
static void print_elements(FILE *stream, const struct latput_type *type, const unsigned char *start,
                           size_t first, size_t count)
{
    const size_t end = latput_min(count, first + shown_elements(type));

    for (size_t i = first; i < end; i++) {
        fputc(' ', stream);
        if (is_shown_in_hex(type)) {
            uint64_t bits = 0;
            memcpy(&bits, start + i * type->size, type->size);
            fprintf(stream, "%0*llx", 2 * type->size, (unsigned long long)bits);
        } else {
            latput_value_print(stream, type, start + i * type->size);
        }
    }
    fputs(count == 0 ? " empty\n" : end < count ? " ...\n" : "\n", stream);
}

static void print_inputs(FILE *stream, const struct latput_guarded_call *guarded)
{
    for (size_t i = 0; i < guarded->inputs->buffer_count; i++) {
        const struct latput_buffer *wanted = &guarded->inputs->buffers[i];
        const struct latput_guarded_buffer *buffer = &guarded->buffers[i];
        const struct latput_type *type = wanted->fill.target.type;
        const unsigned char *start = buffer->pristine + buffer->extent.origin;
        const bool is_text = wanted->is_string && type->size == 1;

        fprintf(stream, "%s, at 64n+%zu", latput_buffer_name(wanted),
                (size_t)latput_guarded_pointer(buffer) % 64);
        if (wanted->role == LATPUT_OUT || wanted->is_scratch) {
            fputs(wanted->is_scratch ? ": scratch\n" : ": output\n", stream);
            continue;
        }
        fprintf(stream, "%s%s:", wanted->is_plane ? ", row 0" : "",
                !is_text && is_shown_in_hex(type) ? ", in hex" : "");
        if (is_text) {
            fputc(' ', stream);
            print_string(stream, start, buffer->extent.row_bytes - buffer->extent.room);
            fputc('\n', stream);
        } else {
            print_elements(stream, type, start, 0, buffer->extent.row_bytes / type->size);
        }
    }
}

/* Two versions of one buffer. */
struct versions {
    const struct latput_type *type;
    const struct latput_extent *extent;
    const unsigned char *wanted, *got;
    const struct latput_tolerance *tolerance;
};

static bool differs_at(const struct versions *versions, size_t row, size_t column)
{
    const size_t at =
        latput_writable_row(versions->extent, row).start + column * versions->type->size;
    struct latput_difference difference = {0};

    return memcmp(versions->wanted + at, versions->got + at, versions->type->size) != 0 &&
           latput_compare_values(versions->type, versions->wanted + at, versions->got + at,
                                 versions->tolerance, &difference) &&
           difference.ulps > versions->tolerance->ulps;
}

static void print_map(FILE *stream, const struct versions *versions, struct position position,
                      size_t columns)
{
    const size_t top = position.row / MAP_ROWS * MAP_ROWS,
                 left = position.column / MAP_COLUMNS * MAP_COLUMNS;

    fprintf(stream, "x marks them, from column %zu:\n", left);
    for (size_t row = top; row < latput_min(versions->extent->rows, top + MAP_ROWS); row++) {
        fprintf(stream, "%4zu ", row);
        for (size_t column = left; column < latput_min(columns, left + MAP_COLUMNS); column++)
            fputc(differs_at(versions, row, column) ? 'x' : '.', stream);
        fputc('\n', stream);
    }
}

static void print_versions(FILE *stream, const struct latput_buffer *buffer,
                           const struct versions *versions, struct position position)
{
    const size_t columns = versions->extent->row_bytes / versions->type->size,
                 shown = shown_elements(versions->type);
    const size_t first = position.column < shown ? 0 : position.column - shown / 4;
    const size_t start = latput_writable_row(versions->extent, position.row).start;
    size_t count = 0, low = SIZE_MAX, high = 0;

    for (size_t row = 0; row < versions->extent->rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (differs_at(versions, row, column)) {
                count++;
                low = latput_min(low, column);
                high = latput_max(high, column);
            }
    fprintf(stream, "%s differs in %zu of %zu elements, %s %zu to %zu", latput_buffer_name(buffer),
            count, columns * versions->extent->rows, buffer->is_plane ? "in columns" : "from", low,
            high);
    fputs(versions->extent->rows > 1 ? "; " : "\n", stream);
    if (versions->extent->rows > 1) {
        print_map(stream, versions, position, columns);
        fprintf(stream, "in row %zu,\n", position.row);
    }
    fprintf(stream, "wanted from %zu:", first);
    print_elements(stream, versions->type, versions->wanted + start, first, columns);
    fprintf(stream, "   got from %zu:", first);
    print_elements(stream, versions->type, versions->got + start, first, columns);
}

void latput_difference_show(char details[LATPUT_DETAILS_BYTES],
                            const struct latput_guarded_call *guarded,
                            const struct latput_outputs *wanted,
                            const struct latput_tolerance *tolerance,
                            const struct latput_difference *difference)
{
    FILE *stream =
        fmemopen(memset(details, 0, LATPUT_DETAILS_BYTES), LATPUT_DETAILS_BYTES - 1, "w");

    if (!stream)
        return;
    print_inputs(stream, guarded);
    if (difference && difference->buffer >= 0) {
        const struct latput_guarded_buffer *buffer = &guarded->buffers[difference->buffer];
        print_versions(stream, &guarded->inputs->buffers[difference->buffer],
                       &(struct versions){difference->type, &buffer->extent,
                                          wanted->buffers[difference->buffer], buffer->start,
                                          tolerance},
                       position_of(buffer, difference));
    }
    fclose(stream);
}
