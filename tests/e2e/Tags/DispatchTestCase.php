<?php

declare(strict_types=1);

namespace Tests\Tags;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class DispatchTestCase extends TestCase
{
    protected const PRELUDE = <<<'PHP'
        <?php
        namespace App\Tags;
        use Illuminate\Bus\Queueable;
        use Illuminate\Contracts\Queue\ShouldQueue;
        use Illuminate\Support\Facades\{Bus, DB, Event, Mail, Notification, Queue};

        PHP;

    /** Runs code that may declare classes, in the fixtures' namespace, and gives what it returns. */
    protected function evaluate(string $code, ?App $app = null): mixed
    {
        $app ??= $this->app();

        return $app->write('scenario.php', self::PRELUDE . $code)->run('return require base_path("scenario.php")');
    }
}
