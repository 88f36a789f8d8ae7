<?php

declare(strict_types=1);

namespace Tests\Bridge\History;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\History\HistoryTestCase;

final class TrueCauseTest extends HistoryTestCase
{
    use InOneProcess;

    public function testOneLineThatSaysTwoThingsShowsBothEverywhere(): void
    {
        $app = self::perform(
            $this->app(),
            'foreach (range(1, 32) as $n) Order::dispatch($n, ["The gateway answered " . ($n > 30 ? 402 : 503) . " for order $n"])',
        );

        [$group] = $app->json('queen:failures')['groups'];
        $this->assertSame([30, 2], array_column($group['messages'], 'count'));
        $page = (new Visitor($app->serve()))->get('/queen/failures')->text('#groups');
        foreach ([$page, $app->artisan('queen:failures')->output(), $app->artisan('queen:status')->output()] as $text) {
            $this->assertSays($text, 'answered 503', 'answered 402');
        }
    }

    public function testTooManyAttemptsHasItsTrueReason(): void
    {
        $app = self::perform(
            $this->app(),
            'Order::dispatch(1, until: time() - 5); Order::dispatch(2, ["Gateway down", "release"]); Order::dispatch(3, ["throttled"])',
            '--tries=2',
        );
        $visitor = new Visitor($app->serve());

        foreach ([
            1 => 'retryUntil had passed',
            2 => 'RuntimeException (Gateway down)',
            3 => 'met RuntimeException (throttled)',
        ] as $number => $reason) {
            [[$id, $cause]] = self::found($app, ['job_id', 'cause'], "--tag=order:{$number}");
            $this->assertSame('exhausted', $cause);
            foreach ([
                $visitor->get("/queen/history/job?id={$id}")->text('#attempts'),
                $app->artisan('queen:failures', "--job={$id}")->output(),
            ] as $text) {
                $this->assertSays($text, $reason);
                $this->assertStringNotContainsString('use retryUntil', $text);
            }
        }
    }

    public function testAReportedExceptionIsKeptWithItsAttemptAlone(): void
    {
        $app = self::perform(
            $this->app(),
            'Order::dispatch(1, ["report"]); Order::dispatch(2); Order::dispatch(3, ["logic"]); Order::dispatch(4)',
        );

        $this->assertSame(
            [
                ['processed', null],
                ['failed',    'No such state'],
                ['processed', null],
                ['processed', 'Only reported'],
            ],
            self::found($app, ['outcome', 'message']),
        );
        $this->assertSame(
            [3 => 'LogicException'],
            array_filter(array_map(static fn($own) => $own['exception'] ?? null, self::found($app, 'reported'))),
        );
    }

    public function testSkippedJobsAreMarkedAndLeftOutOfTheRuntimes(): void
    {
        $app = $this->app()->write(
            'app/Member.php',
            '<?php namespace App; class Member extends \Illuminate\Database\Eloquent\Model { public $timestamps = false; }',
        );
        self::perform($app, <<<'PHP'
            Schema::create('members', fn ($table) => $table->id());
            Order::dispatch(1, ['slow']);
            Order::dispatch(2, model: $member = App\Member::create());
            $member->delete();
            Bus::batch([new Order(3, ['slow']), new Order(4, ['slow'])])->dispatch()->cancel()
            PHP);

        $this->assertSame([true, true, true, false], self::found($app, 'skipped'));
        $totals = $app->json('queen:jobs')['totals'];
        $this->assertSame([4, 3], [$totals['processed'], $totals['skipped']]);
        $this->assertGreaterThan(180, $totals['p50_ms']);
    }
}
