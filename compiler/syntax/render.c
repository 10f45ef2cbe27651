/* One diagnostic as text, with its lines of source. */
#include <stdio.h>
#include <string.h>

#include "compiler/syntax/character.h"
#include "compiler/syntax/diagnostics.h"

/* Of a longer line, only the bytes round the place are shown. */
enum { LONGEST_LINE = 200, SHOWN_BEFORE = 60, MOST_PLACES = 16 };

#define RED "\x1b[1;31m"
#define YELLOW "\x1b[1;33m"
#define BLUE "\x1b[1;34m"
#define BOLD "\x1b[1m"
#define PLAIN "\x1b[0m"

typedef struct {
    Label label;
    uint32_t line_number;
    bool is_main, is_shown;
} Place;

typedef struct {
    Text *text;
    bool has_colour;
    const char *main_colour;
    int margin; /* the width of the line numbers */
    Place places[MOST_PLACES];
    uint32_t place_count;
} Page;

static void paint(const Page *page, const char *colour) {
    if (page->has_colour)
        text_add(page->text, colour);
}

/* Messages and paths quote the user too. */
static void write_words(const Page *page, const char *words) {
    const Source source = {.text = words, .length = strlen(words)};
    for (uint32_t start = 0; start < source.length;) {
        const uint32_t end = start + (uint32_t)strcspn(words + start, "\n");
        text_add(page->text, start ? "\n" : "");
        span_write_visible((Span){&source, start, end}, page->text);
        start = end + 1;
    }
}

static void write_margin(const Page *page, uint32_t line_number, const char *mark) {
    paint(page, BLUE);
    if (line_number)
        text_format(page->text, "%*u%s", page->margin, line_number, mark);
    else
        text_format(page->text, "%*s%s", page->margin, "", mark);
    paint(page, PLAIN);
}

static uint32_t character_start(const Source *source, uint32_t offset) {
    for (int i = 0; i < 3 && (source->text[offset] & 0xC0) == 0x80; i++)
        offset--;
    return offset;
}

static Span shown_part(Span line, Span span) {
    if (span_length(line) <= LONGEST_LINE)
        return line;
    if (span.start > line.start + 2 * SHOWN_BEFORE)
        line.start = character_start(line.source, span.start - SHOWN_BEFORE);
    if (span_length(line) > LONGEST_LINE)
        line.end = character_start(line.source, line.start + LONGEST_LINE);
    return line;
}

static void write_underline(const Page *page, const Place *place, Span shown, uint32_t offset) {
    const Span span = place->label.span;
    const uint32_t end = span.end < shown.end ? span.end : shown.end;
    const uint32_t from = span_width((Span){span.source, shown.start, span.start});
    const uint32_t to = span_width((Span){span.source, shown.start, end});
    write_margin(page, 0, " |");
    text_format(page->text, " %*s", (int)(offset + from), "");
    paint(page, place->is_main ? page->main_colour : BLUE);
    for (uint32_t column = from; column == from || column < to; column++)
        text_add_char(page->text, place->is_main ? '^' : '-');
    if (place->label.text) {
        text_add_char(page->text, ' ');
        write_words(page, place->label.text);
    }
    paint(page, PLAIN);
    text_add_char(page->text, '\n');
}

static void write_place(const Page *page, const Place *place, const Place *previous) {
    static const char cut[] = "...";
    const Span line = span_line(place->label.span);
    const Span shown = shown_part(line, place->label.span);
    const bool is_cut_before = shown.start > line.start;
    if (previous && place->line_number > previous->line_number + 1)
        text_add(page->text, "...\n");
    if (!previous || previous->line_number != place->line_number || span_length(line) > LONGEST_LINE) {
        write_margin(page, place->line_number, span_length(line) ? " | " : " |");
        text_add(page->text, is_cut_before ? cut : "");
        span_write_visible(shown, page->text);
        text_format(page->text, "%s\n", shown.end < line.end ? cut : "");
    }
    write_underline(page, place, shown, is_cut_before ? sizeof cut - 1 : 0);
}

static Place *earliest_unshown(Page *page, const Source *source) {
    Place *earliest = NULL;
    for (Place *place = page->places; place < page->places + page->place_count; place++) {
        if (!place->is_shown && place->label.span.source == source &&
            (!earliest || place->label.span.start < earliest->label.span.start))
            earliest = place;
    }
    return earliest;
}

/* Writes every place that lies in the same file as `leader`. */
static void write_file(Page *page, const Place *leader) {
    const Span span = leader->label.span;
    write_margin(page, 0, leader->is_main ? "--> " : "::: ");
    write_words(page, span.source->path);
    text_format(page->text, ":%u:%u\n", leader->line_number, span_column(span));
    write_margin(page, 0, " |");
    text_add_char(page->text, '\n');
    const Place *previous = NULL;
    for (Place *place; (place = earliest_unshown(page, span.source)); previous = place) {
        write_place(page, place, previous);
        place->is_shown = true;
    }
}

static void add_place(Page *page, Label label, bool is_main) {
    if (!label.span.source || page->place_count == MOST_PLACES)
        return;
    const uint32_t line_number = span_line_number(label.span);
    page->places[page->place_count++] =
        (Place){.label = label, .line_number = line_number, .is_main = is_main};
    const int digits = snprintf(NULL, 0, "%u", line_number);
    if (digits > page->margin)
        page->margin = digits;
}

void diagnostic_write(const Diagnostic *diagnostic, bool has_colour, Text *text) {
    const bool is_error = diagnostic->severity == SEVERITY_ERROR;
    Page page = {.text = text, .has_colour = has_colour, .main_colour = is_error ? RED : YELLOW, .margin = 2};
    add_place(&page, (Label){diagnostic->span, diagnostic->label}, true);
    for (uint32_t i = 0; i < diagnostic->related_count; i++)
        add_place(&page, diagnostic->related[i], false);

    paint(&page, page.main_colour);
    text_format(text, is_error ? "error[E%04d]" : "warning[W%04d]", diagnostic->code);
    paint(&page, PLAIN BOLD);
    text_add(text, ": ");
    write_words(&page, diagnostic->message);
    paint(&page, PLAIN);
    text_add_char(text, '\n');
    for (uint32_t i = 0; i < page.place_count; i++) {
        if (!page.places[i].is_shown)
            write_file(&page, &page.places[i]);
    }
    if (diagnostic->help) {
        write_margin(&page, 0, " = ");
        text_add(text, "help: ");
        write_words(&page, diagnostic->help);
        text_add_char(text, '\n');
    }
}
