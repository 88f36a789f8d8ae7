<?php

declare(strict_types=1);

namespace Tests\Profiles;

use Tests\Counting\Jobs;
use Tests\Support\TestCase;

/** Code that PHP knows under another name than its author does. */
final class PlacesTest extends TestCase
{
    public function testAClosureABatchsCallbackAndAViewHangWhereTheyWereWritten(): void
    {
        $app = $this->app();
        $app->write('resources/views/invoice.blade.php', "<h1>\n@php(sleep(600))\n</h1>");
        Jobs::write($app, 'Renders', 'view("invoice")->render();');
        Jobs::write($app, 'Plain', '');
        $app->write('app/hangs.php', <<<'PHP'
            <?php
            dispatch(function () {
                usleep(100_000);
                sleep(600);
            })->onQueue('a');
            Bus::batch([new App\Jobs\Plain])->finally(fn () => null)
            ->then(function () {
                $seconds = 600;
                sleep($seconds);
            })->onQueue('b')->dispatch();
            App\Jobs\Renders::dispatch()->onQueue('c');
            PHP);
        $app->run('require app_path("hangs.php")');
        $places = ['app/hangs.php:4', 'app/hangs.php:9', 'resources/views/invoice.blade.php:2'];
        $workers = array_map(static fn($queue) => $app->start('queue:work', "--queue={$queue}"), ['a', 'b', 'c']);

        $this->eventually(fn() => $this->assertEqualsCanonicalizing($places, array_column(
            array_filter(array_column($app->json('queen:workers')['workers'], 'call')),
            'place',
        )), 40);
        array_map(static fn($worker) => $worker->kill(), $workers);
        $this->assertEqualsCanonicalizing($places, array_column($app->json('queen:history')['attempts'], 'place'));
    }

    public function testAJobThatTimesOutWhileComputingIsLastSeenInItsOwnCode(): void
    {
        $app = $this->app();
        foreach ([1, 2] as $tries) {
            $class = Jobs::write($app, "Spins{$tries}", 'usleep(200_000); for ($n = 0;; $n++);');
            $app->run("Queue::push(new {$class})");
            $app->work('--timeout=1', "--tries={$tries}");

            [$attempt] = $app->json('queen:history')['attempts'];
            $this->assertSame("app/Jobs/Spins{$tries}.php:6 {$class}::handle", $attempt['frames'][0]);
        }
    }
}
