<?php

declare(strict_types=1);

spl_autoload_register(static function (string $class): void {
    $file = __DIR__ . strtr(substr($class, strlen('Tests')), '\\', '/') . '.php';
    if (str_starts_with($class, 'Tests\\') && is_file($file)) {
        require $file;
    }
});

require_once Tests\Support\Testbed::libraries() . '/vendor/autoload.php';
