<?php
// A site for members, with a token in its login form and sessions that last for only some requests.
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
file_put_contents(getenv('REQUESTS'), "{$_SERVER['REQUEST_METHOD']} {$_SERVER['REQUEST_URI']}\n", FILE_APPEND);
session_start();

if ($path === '/enter') {
    $_SESSION['token'] = bin2hex(random_bytes(8)) . '+/=';
    echo "<form action=search><input name=q></form><form method=post action=session><input name=account>
          <input type=password name=word><input type=hidden name=token value='{$_SESSION['token']}'>
          <input type=checkbox name=stay><button name=go value=1>Enter</button><button name=cancel>No</button></form>";
} elseif ($path === '/session') {
    $is_right = $_POST == ['account' => 'ann', 'word' => 'a b&c=ü', 'token' => $_SESSION['token'], 'go' => '1'];
    if (!$is_right && getenv('REFUSAL')) {
        exit('<title>Error</title>Wrong password');
    }
    session_regenerate_id(true);
    $_SESSION['left'] = $is_right ? (int) getenv('SESSION_REQUESTS') : 0;
    header('Location: ' . ($is_right ? '/' : '/enter'));
} elseif (($_SESSION['left'] ?? 0) <= 0) {
    session_regenerate_id(true);
    match (getenv('STRANGERS')) {
        'refresh' => print('<meta http-equiv=refresh content="0; url=/enter">'),
        'front' => $path === '/' ? print('<form><input type=password name=word></form>') : header('Location: /'),
        default => header('Location: /enter?next=' . urlencode($path)),
    };
} else {
    $_SESSION['left']--;
    $file = $_SERVER['DOCUMENT_ROOT'] . ($path === '/' ? '/index.html' : $path);
    is_file($file) ? readfile($file) : http_response_code(str_contains($path, 'forbidden') ? 403 : 404);
}
