<?php

declare(strict_types=1);

namespace Tests\History;

use Tests\Dashboard\Visitor;
use Tests\Support\Services;

final class TrueCauseTest extends HistoryTestCase
{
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

    public function testMemoryThatEndsInSmallStringsIsPlacedAtTheApplicationsLine(): void
    {
        $app = self::perform($this->app(), 'Order::dispatch(1, ["fill"])');

        [[$cause, $place]] = self::found($app, ['cause', 'place']);
        [$file, $line] = explode(':', $place);
        $this->assertSame(['out_of_memory', 'app/History/Order.php'], [$cause, $file]);
        $this->assertStringContainsString('$lines[', explode("\n", $app->read($file))[$line - 1]);
    }

    public function testABladeErrorAndAMovedLineAreEachOneGroupInAnyReleaseFolder(): void
    {
        $store = Services::storeEnv('redis');
        foreach (['v1' => '', 'v2' => "\n\n", 'v3' => "\n"] as $release => $added) {
            $app = $this->app([...$store, 'QUEEN_MONITOR_RELEASE' => $release]);
            $app->write('resources/views/bill.blade.php', "<p>\n{$added}{{ \$total }}\n</p>\n");
            $app->write('app/History/Order.php', str_replace(
                "\nfinal class",
                "{$added}\nfinal class",
                $app->read('app/History/Order.php'),
            ));
            self::perform($app, 'Order::dispatch(1, ["view"]); Order::dispatch(2, ["logic"])');
        }

        $groups = array_column($app->json('queen:failures')['groups'], null, 'exception');
        $this->assertSame([[3, 3], ['v1', 'v1']], [
            array_column($groups, 'count'),
            array_column($groups, 'first_release'),
        ]);
        $this->assertSame('resources/views/bill.blade.php:3', $groups['Illuminate\View\ViewException']['place']);
        $this->assertCount(1, $groups['Illuminate\View\ViewException']['messages']);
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

    public function testAJobThatTheListenerEndsIsATimeout(): void
    {
        $app = $this->app();
        $app->run('App\History\Order::dispatch(1, ["hang"])');
        $app->artisan('queue:listen', '--timeout=8');

        $this->assertSame(
            [['timed_out', 'timeout']],
            $this->eventually(static fn() => self::found($app, ['outcome', 'cause']) ?: false),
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

    public function testNoSecretOfAMessageIsStoredOrShown(): void
    {
        $key = 'sk_live_' . str_repeat('a1B2', 6);
        $app = $this->app(['LOG_CHANNEL' => 'stderr']);
        self::perform($app, <<<PHP
            Order::dispatch(1, ['Basic authentication failed for ada@example.com with {$key}']);
            Order::dispatch(2, ['card 4242424242424242']);
            DB::table('jobs')->where('id', 2)->update(['payload' => DB::raw("replace(payload, 'Order', 'Other')")])
            PHP);

        [$gone, $refused] = self::found($app, 'message');
        $this->assertSays($gone, 'App\History\Other');
        $this->assertSame('Basic authentication failed for [hidden] with sk_live_[hidden]', $refused);
        $this->assertKeptSecret($app, $key, 'ada@example.com', '4242424242424242');
    }

    public function testAnAddressInPlaceOfAConnectionsNameIsNamedAndMasked(): void
    {
        foreach ([
            'QUEEN_MONITOR_REDIS_CONNECTION',
            'QUEEN_MONITOR_STORE',
            'QUEEN_MONITOR_DATABASE_CONNECTION',
        ] as $variable) {
            $app = self::perform($this->app([$variable => 'redis://app:hunter2x9@127.0.0.1:1']), 'Order::dispatch()');
            $health = (new Visitor($app->serve()))->get('/queen/health');

            $this->assertSays($health->text('main'), $variable);
            $this->assertStringNotContainsString('hunter2x9', $health->body . $app->artisan('about')->text());
            $this->assertKeptSecret($app, 'hunter2x9');
        }
    }

    public function testATagsMethodThatThrowsIsLoggedOnce(): void
    {
        $app = $this->app();
        $app->write('app/History/Order.php', str_replace(
            'return ["order:{$this->number}"]',
            'throw new LogicException()',
            $app->read('app/History/Order.php'),
        ));
        self::perform($app, 'Order::dispatch(); Order::dispatch()');

        $this->assertProcessed(2, $app);
        $this->assertLoggedOnce($app, 'App\History\Order', 'tags()', 'LogicException');
    }
}
