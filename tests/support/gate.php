<?php
// Runs before each request to the test's board, and notes it in "asked". While the file "gate"
// says "before PATTERN" or "after PATTERN", a matching request waits there, and "reached" appears.
// One that waited before its work is then dropped. The view of the id in "failing" fails.

function test_file(string $name): string
{
    return dirname($_SERVER['DOCUMENT_ROOT']) . "/$name";
}

function wait_at_gate(string $moment): bool
{
    [$when, $pattern] = explode(' ', trim((string) @file_get_contents(test_file('gate'))) . ' ');
    if ($when !== $moment || !preg_match("/$pattern/", $_SERVER['REQUEST_URI'])) {
        return false;
    }
    touch(test_file('reached'));
    for (; file_exists(test_file('gate')); clearstatcache()) {
        usleep(10000);
    }
    return true;
}

file_put_contents(test_file('asked'), $_SERVER['REQUEST_URI'] . "\n", FILE_APPEND);
if (wait_at_gate('before') || ($_GET['id'] ?? 'none') === trim((string) @file_get_contents(test_file('failing')))) {
    http_response_code(503);
    exit;
}
ob_start();
register_shutdown_function('wait_at_gate', 'after');
