<?php
// Shows one message of board.sql as a page: view.php?id=N

declare(strict_types=1);
require __DIR__ . '/settings.php';

// Until the message is read, any error must not look like a page.
http_response_code(500);
$query = open_board()->prepare("SELECT subject, body FROM message WHERE id = ? AND D_STS != '-'");
$query->execute([filter_input(INPUT_GET, 'id')]);
$message = $query->fetch();
http_response_code($message ? 200 : 404);

header('Content-Type: text/html; charset=utf-8');
$subject = htmlspecialchars($message['subject'] ?? 'No such message');
$body = nl2br(htmlspecialchars($message['body'] ?? ''));
echo "<!DOCTYPE html>\n<title>$subject</title>\n<h1>$subject</h1>\n<p>$body\n";
