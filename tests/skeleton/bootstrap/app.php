<?php

declare(strict_types=1);

$root = dirname(__DIR__);

return Illuminate\Foundation\Application::configure($root)
    ->withRouting(web: "{$root}/routes/web.php", commands: "{$root}/routes/console.php")
    ->withMiddleware()
    ->withExceptions()
    ->create();
