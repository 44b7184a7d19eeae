<?php
// A bridge for board.sql; see ds-bridge(1). It works in either way:
//   Bridge board http://board.example/bridge.php
//   Bridge board /usr/bin/php /path/to/bridge.php
// Whoever can reach it can confirm changes that were never indexed, so keep it behind a login.

declare(strict_types=1);
require __DIR__ . '/settings.php';

// Rows are marked and read in one transaction, so an edit that comes between is never marked.
function feed(PDO $board, bool $full): string
{
    $board->beginTransaction();
    $board->exec("UPDATE message SET R_STS = '1' WHERE R_STS = '0'");
    $rows = $board->query($full
        ? "SELECT '+', id, changed FROM message WHERE D_STS != '-'"
        : "SELECT D_STS, id, changed FROM message WHERE R_STS = '1'");
    $lines = '';
    foreach ($rows as [$sign, $id, $changed]) {
        $lines .= $sign . VIEW_URL . "$id\x01$changed\n";
    }
    $board->commit();
    return $lines;
}

function answer(PDO $board, array $request): string
{
    if (isset($request['err'])) {
        $board->prepare("UPDATE message SET R_STS = '0' WHERE id = ?")
            ->execute([substr($request['err'], strlen(VIEW_URL))]);
        return '';
    }
    if ($request['do'] === 'confirm') {
        $board->exec("UPDATE message SET R_STS = '2' WHERE R_STS = '1'");
        return '';
    }
    return feed($board, match ($request['do']) { 'full' => true, 'increment' => false });
}

if (PHP_SAPI === 'cli') {
    parse_str($argv[1], $request);
    $text = answer(open_board(), $request);
    exit(file_put_contents($argv[2] ?? 'php://stdout', $text) === false ? 1 : 0);
}

// The feed is sent only when it is whole, and with its length, so that a cut one is noticed.
http_response_code(500);
$text = answer(open_board(), $_GET);
http_response_code(200);
header('Content-Type: text/plain');
header('Content-Length: ' . strlen($text));
echo $text;
