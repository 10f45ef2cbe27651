#include "runtime/search/tables/library.h"

#include <stdlib.h>

#include "runtime/ir/image.h"

bool library_open(Library *library, Referee *referee) {
    const Program *program = referee->program;
    *library = (Library){
        .symmetries = symmetries_new(program, SIDES_KEPT_OR_SWAPPED),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .scratch = state_new(program, 3),
    };
    Text image = {0};
    image_write(program, &image);
    const bool has_image = !image.failed;
    cache_key_add(&library->rules, image.bytes, image.length);
    text_free(&image);
    return has_image && library->symmetries && library->scratch && census_open(&library->census, referee);
}

static void *register_find(const Register *known, const Key *material) {
    const StateNumber number = store_find(&known->materials, material);
    return number == NO_STATE ? NULL : ((void **)known->pointers.bytes)[number];
}

static bool register_add(Register *known, const Key *material, void *pointer, Budget *budget) {
    const StateNumber number = known->materials.count;
    if (!block_fit(&known->pointers, (number + 1) * sizeof pointer, budget))
        return false;
    ((void **)known->pointers.bytes)[number] = pointer;
    return store_add(&known->materials, material, budget) == number;
}

static void register_free(Register *known, Budget *budget) {
    store_free(&known->materials, budget);
    block_free(&known->pointers, budget);
}

/* The numbering of the entries follows from the rules, the material and the haunts. */
static CacheKey key_of(const Library *library, const Word *material, const MaterialIndex *index) {
    const Census *census = &library->census;
    CacheKey key = library->rules;
    cache_key_add(&key, census->lasting, census->words * sizeof(Word));
    cache_key_add(&key, material, census->words * sizeof(Word));
    for (uint32_t i = 0; i < index->troop_count; i++)
        cache_key_add(&key, index->troops[i].holder->haunts->set,
                      census->program->board.words * sizeof(Word));
    return key;
}

static MaterialTable *table_of(Library *library, const Indexer *indexer, const Word *material,
                               Budget *budget) {
    const Key key = key_of_words(material, library->census.words);
    MaterialTable *table = register_find(&library->tables, &key);
    if (table)
        return table;
    table = ARENA_NEW(&library->arena, MaterialTable);
    if (!table || !index_make(indexer, material, &table->index) ||
        !register_add(&library->tables, &key, table, budget))
        return NULL;
    const size_t size = table->index.size;
    table->key = key_of(library, material, &table->index);
    /* A table that does not fit is missing, which is no reason to stop the caller's other work. */
    if (size && (!budget->memory_limit || budget->memory + 2 * size <= budget->memory_limit))
        ratings_load(&table->ratings, size, table->key, budget);
    return table;
}

static bool fill_view(Library *library, MaterialView *view, Budget *budget) {
    const Indexer indexer = {&library->census, library->symmetries, &library->arena, library->scratch};
    if (!index_may_fit(&indexer, view->material))
        return true;
    Word *least = (Word *)state_at(library->census.program, library->scratch, 2);
    const size_t symmetry = index_least_material(&indexer, view->material, least);
    MaterialTable *table = table_of(library, &indexer, least, budget);
    if (!table || !table->index.size)
        return table;
    view->table = table;
    view->locator = locator_new(&indexer, view->material, symmetry, &table->index);
    return view->locator;
}

static MaterialView *add_view(Library *library, const Key *key, Budget *budget) {
    MaterialView *view = ARENA_NEW(&library->arena, MaterialView);
    Word *material = ARENA_ARRAY(&library->arena, Word, key->length);
    if (!view || !material)
        return NULL;
    view->material = memcpy(material, key->words, key->length * sizeof(Word));
    return fill_view(library, view, budget) && register_add(&library->views, key, view, budget) ? view : NULL;
}

const MaterialView *library_view(Library *library, const Word *material, Budget *budget) {
    const Key key = key_of_words(material, library->census.words);
    pthread_mutex_lock(&library->lock);
    const MaterialView *view = register_find(&library->views, &key);
    if (!view)
        view = add_view(library, &key, budget);
    pthread_mutex_unlock(&library->lock);
    if (!view)
        budget_halt(budget, STOP_MEMORY);
    return view;
}

size_t library_add_need(Library *library, MaterialTable *table, MaterialTable *needed, Budget *budget) {
    pthread_mutex_lock(&library->lock);
    Need **need = &table->needs;
    size_t place = 1;
    for (; *need && (*need)->table != needed; place++)
        need = &(*need)->next;
    if (!*need && (*need = ARENA_NEW(&library->arena, Need)))
        (*need)->table = needed;
    const bool is_noted = *need;
    pthread_mutex_unlock(&library->lock);
    if (!is_noted)
        budget_halt(budget, STOP_MEMORY);
    return is_noted ? place : 0;
}

void library_clear(Library *library, Budget *budget) {
    MaterialTable **tables = library->tables.pointers.bytes;
    for (StateNumber i = 0; i < library->tables.materials.count; i++)
        ratings_free(&tables[i]->ratings, budget);
    register_free(&library->views, budget);
    register_free(&library->tables, budget);
    arena_free(&library->arena);
}

void library_close(Library *library, Budget *budget) {
    library_clear(library, budget);
    census_free(&library->census);
    symmetries_free(library->symmetries);
    free(library->scratch);
    pthread_mutex_destroy(&library->lock);
}
