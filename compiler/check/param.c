/* Params, and the settings that give them other values. */
#include <errno.h>
#include <stdlib.h>

#include "compiler/check/definition.h"
#include "compiler/check/expression.h"
#include "compiler/check/scope.h"

static bool is_param(const Symbol *symbol) {
    return symbol && symbol->declaration->kind == NODE_PARAM;
}

static bool refuse_name(Checker *checker, const char *name) {
    error_set(checker->error, ERROR_USAGE, "this game has no param named `%s`", name);
    bool has_any = false;
    for (uint32_t i = 0; i < checker->scope->symbol_count; i++) {
        const Symbol *symbol = checker->scope->symbols[i];
        if (is_param(symbol)) {
            error_append(checker->error, "%s%s", has_any ? ", " : "; its params are: ", symbol->name->text);
            has_any = true;
        }
    }
    return has_any ? false : error_append(checker->error, "; it has no params at all");
}

bool check_setting_names(Checker *checker) {
    for (size_t i = 0; i < checker->request.setting_count; i++) {
        const char *name = checker->request.settings[i].name;
        if (!is_param(name_table_find(&checker->scope->table, name)))
            return refuse_name(checker, name);
    }
    return true;
}

static Term *read_number(Checker *checker, Span span, const char *name, const char *text) {
    const long long largest = 1LL << 62;
    const char *digits = text + (*text == '-' || *text == '+');
    errno = 0;
    const long long number = strtoll(text, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")])
        error_set(checker->error, ERROR_USAGE, "the param `%s` takes a whole number, not `%s`", name, text);
    else if (errno || number > largest || number < -largest)
        error_set(checker->error, ERROR_USAGE, "%s is too large a number for the param `%s`", text, name);
    else
        return term_scalar(checker, span, type_plain(TYPE_INT), number);
    return NULL;
}

static Term *read_word(Checker *checker, const Term *usual, const char *name, const char *text) {
    static const char *const truths[] = {"false", "true"};
    static const Enumeration conditions = {"bool", 2, truths};
    const Enumeration *words = usual->type->tag == TYPE_ENUM ? usual->type->enumeration : &conditions;
    for (uint32_t i = 0; i < words->count; i++)
        if (strcmp(words->members[i], text) == 0)
            return term_scalar(checker, usual->span, usual->type, i);
    error_set(checker->error, ERROR_USAGE, "the param `%s` cannot be `%s`; its values are: ", name, text);
    for (uint32_t i = 0; i < words->count; i++)
        error_append(checker->error, "%s%s", i ? ", " : "", words->members[i]);
    return NULL;
}

/* Returns `text` as a value of the usual one's type, or NULL with the checker's `error` set. */
static Term *read_setting(Checker *checker, const Term *usual, const char *name, const char *text) {
    if (usual->type->tag == TYPE_STRING)
        return term_string(checker, usual->span, arena_string(checker->arena, text, strlen(text)));
    if (usual->type->tag == TYPE_INT)
        return read_number(checker, usual->span, name, text);
    return read_word(checker, usual, name, text);
}

static void apply_setting(Checker *checker, Definition *definition) {
    for (size_t i = checker->request.setting_count; i-- > 0;) {
        const Setting *setting = &checker->request.settings[i];
        if (strcmp(setting->name, definition->name) != 0)
            continue;
        Term *value = read_setting(checker, definition->result, setting->name, setting->value);
        if (value) {
            definition->result = value;
            definition->is_set = true;
        }
        return;
    }
}

void check_param(Checker *checker, const Node *node, Definition *definition) {
    Term *value = check_expression(checker, node->value);
    if (node->domain) {
        Term *allowed = check_expression(checker, node->domain);
        if (allowed->type->tag == TYPE_RANGE || allowed->type->tag == TYPE_LIST)
            value = convert(checker, value, allowed->type->element);
        else if (!term_failed(allowed))
            report_mismatch(checker, allowed, "a range, a list or an enum");
        definition->allowed = allowed;
    }
    definition->result = value;
    const TypeTag tag = value->type->tag;
    if (tag == TYPE_INT || tag == TYPE_BOOL || tag == TYPE_STRING || tag == TYPE_ENUM)
        apply_setting(checker, definition);
    else if (tag != TYPE_ERROR)
        report_mismatch(checker, value, "a number, a condition, a string or a member of an enum")->help =
            "other values are declared with `const`";
}
