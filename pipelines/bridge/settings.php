<?php
// What bridge.php and view.php share. Change these two for your board.

declare(strict_types=1);

// Keep the database out of the folders that the web server serves.
const DATABASE = '/var/lib/board/board.db';
const VIEW_URL = 'http://board.example/view.php?id=';

function open_board(): PDO
{
    return new PDO('sqlite:' . DATABASE, options: [PDO::SQLITE_ATTR_OPEN_FLAGS => PDO::SQLITE_OPEN_READWRITE]);
}
