#include "fixture.h"

int main(void) {
    begin_program("test-viewer");
    Suite *suite = suite_create("viewer");
    suite_add_tcase(suite, watching_case());
    suite_add_tcase(suite, editing_case());
    suite_add_tcase(suite, files_case());
    suite_add_tcase(suite, drawing_case());
    suite_add_tcase(suite, model_case());
    suite_add_tcase(suite, units_case());
    suite_add_tcase(suite, phone_case());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
