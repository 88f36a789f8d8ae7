<?php

declare(strict_types=1);

require __DIR__ . '/../vendor/autoload.php';

(require __DIR__ . '/../bootstrap/app.php')->handleRequest(Illuminate\Http\Request::capture());
