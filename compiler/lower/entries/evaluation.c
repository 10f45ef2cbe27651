#include "compiler/lower/entries/evaluation.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/routine.h"

Int write_evaluation(Lowering *lowering) {
    Builder *code = lowering->code;
    const Term *evaluation = lowering->game->evaluation;
    lowering->program->has_evaluation = evaluation != NULL;
    if (!evaluation)
        return constant(code, 0);
    begin_if(code, argument(0));
    lowering->view.me = 1;
    emit_return(code, lower_scalar(lowering, evaluation));
    end_block(code);
    lowering->view.me = 0;
    return lower_scalar(lowering, evaluation);
}
