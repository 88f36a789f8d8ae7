<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Support\TestCase;

final class ContentTest extends TestCase
{
    use InOneProcess;

    public function testManyClassesAreSortedWholeAndThenPaged(): void
    {
        $app = $this->app();
        foreach (range(1, 55) as $n) {
            $app->write("app/Jobs/Job{$n}.php", "<?php namespace App\\Jobs; class Job{$n} { function handle() {} }");
        }
        $app->run('foreach (range(1, 55) as $n) Queue::push(new ("App\\\\Jobs\\\\Job$n"))');
        $app->work()->succeeded();
        $visitor = new Visitor($app->serve());

        $this->assertCount(50, $visitor->get('/queen/jobs?sort=class&order=desc&window=7d')->texts('.class-name'));
        $visitor->get($visitor->attribute('a[rel=next]', 'href'));
        $this->assertSame(
            array_map(static fn($n) => "App\\Jobs\\Job{$n}", range(5, 1)),
            $visitor->texts('.class-name'),
        );
        $this->assertSame('7d', $visitor->text('.segments [aria-current]'));
    }

    public function testAnUnknownRuntimeSortsLastInBothOrders(): void
    {
        $app = $this->app();
        $app->write('app/Jobs/Wait.php', <<<'PHP'
            <?php namespace App\Jobs;
            class Wait { use \Illuminate\Queue\InteractsWithQueue; function handle() { $this->release(600); } }
            PHP);
        $app->run('Queue::push(new App\Jobs\Wait); App\Dashboard\Ship::dispatch()');
        $app->work()->succeeded();
        $visitor = new Visitor($app->serve());

        foreach (['asc', 'desc'] as $order) {
            $this->assertSame(
                '–',
                $visitor->get("/queen/jobs?sort=p95_ms&order={$order}")->texts('[data-label=p95]')[1],
            );
        }
    }

    public function testAxesHaveRoundFiguresUnitsAndLocalTimes(): void
    {
        $axes = $this->app()->run(<<<'PHP'
            date_default_timezone_set('Asia/Kathmandu');
            $day = strtotime('2026-03-01T00:00Z');
            return array_map(fn ($ticks) => implode(', ', array_column($ticks, 'label')), [
                QueenMonitor\Http\Dashboard\Charts\YAxis::ofCounts(1)->ticks(),
                QueenMonitor\Http\Dashboard\Charts\YAxis::ofCounts(17_300)->ticks(),
                QueenMonitor\Http\Dashboard\Charts\YAxis::ofMilliseconds(0.3)->ticks(),
                QueenMonitor\Http\Dashboard\Charts\YAxis::ofMilliseconds(310_000)->ticks(),
                QueenMonitor\Http\Dashboard\Charts\XAxis::ofTime(range($day, $day + 82_800, 3600), 3600, [])->ticks,
            ])
            PHP);

        $this->assertSame(
            [
                '0, 1',
                '0, 5k, 10k, 15k, 20k',
                '0, 0.1 ms, 0.2 ms, 0.3 ms',
                '0, 2 min, 4 min, 6 min',
                '08:00, 12:00, 16:00, 20:00, 00:00, 04:00',
            ],
            $axes,
        );
    }
}
