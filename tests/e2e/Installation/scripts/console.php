<?php

declare(strict_types=1);

// The routes/console.php of a freshly installed application.

use App\Jobs\SendInvoice;
use Illuminate\Contracts\Http\Kernel;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\Artisan;

Artisan::command('invoices:send', function () {
    foreach ([1, 2, 3, 4] as $number) {
        SendInvoice::dispatch($number);
    }
});

Artisan::command('page:show {path}', function (string $path) {
    $response = app(Kernel::class)->handle(Request::create($path));
    echo $response->getContent();

    return $response->isOk() ? 0 : 1;
});
