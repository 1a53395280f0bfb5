stridefill_test_program(host_tests protected_page_test.cpp thread_test.cpp ${extra_backends})
stridefill_test(protected_pages host_tests ProtectedPages.* memory)
stridefill_test(threads.host host_tests Threads.* threads)
