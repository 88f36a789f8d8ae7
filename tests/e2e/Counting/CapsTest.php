<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Dashboard\Visitor;
use Tests\Support\TestCase;

final class CapsTest extends TestCase
{
    public function testPastTheCapAttemptsKeepTheirClassAndEveryViewSaysSo(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Good', '');
        // A worker takes the queue's name from the job, so one payload can stand for thousands of tenants.
        $app->run(<<<PHP
            {$class}::dispatch();
            \$record = DB::table('jobs')->first();
            foreach (range(1, 3000) as \$n) {
                \$job = new Illuminate\\Queue\\Jobs\\DatabaseJob(\$app, Queue::connection(), new Illuminate\\Queue\\Jobs\\DatabaseJobRecord(\$record), 'database', "tenant-{\$n}");
                app('queue.worker')->process('database', \$job, new Illuminate\\Queue\\WorkerOptions());
            }
            PHP);

        $report = $app->json('queen:jobs');
        $this->assertSame([$class => 3000], array_column($report['classes'], 'attempts', 'class'));
        $folded = array_values(array_diff(
            array_map(static fn($n) => "tenant-{$n}", range(1, 3000)),
            $report['queues'],
        ));
        $this->assertCount($report['capped']['without_queue'], $folded);

        $table = $app->artisan('queen:jobs', "--queue={$folded[0]}")->output();
        $this->assertStringNotContainsString('No attempt ended', $table);
        $visitor = new Visitor($app->serve());
        foreach ([
            $table,
            $app->artisan('queen:doctor')->output(),
            $visitor->get("/queen/jobs?queue={$folded[0]}")->text('main'),
            $visitor->get('/queen/jobs/class?name=' . urlencode($class))->text('main'),
        ] as $text) {
            $this->assertMatchesRegularExpression(
                '/kept the class but not the queue.*QUEEN_MONITOR_QUEUE_GROUPS.*queen:prune/s',
                $text,
            );
        }

        $app->artisan('queen:prune', '--queue=tenant-*', '--force')->succeeded();
        $app->artisan('queen:prune', '--queue=(other)', '--force')->succeeded();
        $this->assertStringNotContainsString('(other)', $app->artisan('queen:doctor')->output());
    }
}
