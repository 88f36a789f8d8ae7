<?php

declare(strict_types=1);

namespace Tests\Bridge\History;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\History\HistoryTestCase;

final class SearchTest extends HistoryTestCase
{
    use InOneProcess;

    public function testAnyJobIsFoundWithNoSetUp(): void
    {
        $app = $this->app(['QUEEN_MONITOR_HOSTNAME' => 'box-1', 'QUEEN_MONITOR_RELEASE' => 'v7']);
        self::perform(
            $app,
            'Order::dispatch(4711); Order::dispatch(2, ["slow"])->onQueue("mail"); Order::dispatch(3, ["<info>100%</info>\e[2J"])',
            '--queue=default,mail',
        );

        [$attempt] = $app->json('queen:history', '--tag=ORDER:4711')['attempts'];
        $expected = [
            'parent_id' => null,
            'class' => 'App\History\Order',
            'attempt' => 1,
            'outcome' => 'processed',
            'message' => null,
            'place' => null,
            'tags' => ['order:4711'],
        ];
        $this->assertSame($expected, array_intersect_key($attempt, $expected));
        foreach ([
            [[], [2, 3, 4711]],
            [['--job=' . strtoupper($attempt['job_id'])], [4711]],
            [['order', '4711'], [4711]],
            [['--class=Order', '--host=box-1', '--release=v7', '--queue=database:mail'], [2]],
            [['--outcome=failed'], [3]],
            [['--message=100%'], [3]],
            [['--message=1_0'], []],
            [['--slower-than=150ms', '--outcome=processed'], [2]],
            [['--since=2h', '--until=now'], [2, 3, 4711]],
            [['--until=yesterday 14:00'], []],
        ] as [$options, $numbers]) {
            $this->assertSame(
                array_map(static fn($n) => ["order:{$n}"], $numbers),
                self::found($app, 'tags', ...$options),
                implode(' ', $options),
            );
        }

        $page = $app->json('queen:history', '--limit=2');
        $this->assertSame([['order:4711']], self::found($app, 'tags', "--before={$page['next']}"));
        $text = $app->artisan('queen:history', '--limit=2')->succeeded()->output();
        $this->assertSays(
            $text,
            '<info>100%</info>',
            "--before={$page['next']}",
            'successes for 7 days and failures for 30 days',
        );
        $this->assertStringNotContainsString("\e", $text);
    }

    public function testWhatCannotBeFollowedIsRefusedWithAnExample(): void
    {
        $app = $this->app();
        foreach ([
            [['--since=soon'], '"yesterday 14:00"'],
            [['--since=1h', '--until=2h'], 'since is later than until'],
            [['--slower-than=slow'], '500ms'],
            [['--outcome=broken'], 'timed_out'],
            [['--limit=5000'], '1,000'],
            [['--before=x'], 'earlier page'],
        ] as [$options, $words]) {
            $command = $app->artisan('queen:history', ...$options);
            $this->assertNotSame(0, $command->exitCode);
            $this->assertSays($command->text(), $words);
        }
        $page = (new Visitor($app->serve()))->get('/queen/history?since=soon&search=%FF');
        $this->assertSays($page->text('main'), 'Nothing was searched.', 'yesterday 14:00');
        $this->assertSame(422, $page->get('/queen/history?since=soon', Visitor::JSON)->status);
    }

    public function testAJobsPageHasItsAttemptsItsRetryByHandAndTheJobsAroundIt(): void
    {
        $app = self::perform(
            $this->app(),
            'Bus::chain([new Order(1, ["dispatch"]), new Order(10, ["The gateway is down", "logic"]), new Order(20)])->dispatch()',
            '--tries=2',
        );
        $app->write('storage/mended', '')->artisan('queue:retry', 'all')->succeeded();
        $app->work()->succeeded();
        $ids = array_map(static fn(int $n) => self::found($app, 'job_id', "--tag=order:{$n}")[0], [
            1 => 1,
            2 => 2,
            10 => 10,
            20 => 20,
        ]);

        $visitor = new Visitor($app->serve());
        $jobReport = $visitor->get("/queen/history/job?id={$ids[10]}", Visitor::JSON)->json();
        $this->assertSame(
            [
                ['retried',   'The gateway is down', false],
                ['failed',    'No such state',       false],
                ['processed', null,                  true],
            ],
            array_map(static fn($own) => [
                $own['outcome'],
                $own['message'],
                $own['manual_retry'],
            ], $jobReport['attempts']),
        );
        $this->assertNotSame($jobReport['attempts'][0]['place'], $jobReport['attempts'][1]['place']);
        $this->assertSays(
            implode(' ', $jobReport['attempts'][0]['frames']),
            'App\History\Order::callGateway',
            'App\History\Order::handle',
        );
        $this->assertSame([$ids[1], [$ids[20]]], [
            $jobReport['parent_id'],
            array_column($jobReport['children'], 'job_id'),
        ]);
        $this->assertSame(
            [$ids[10], $ids[2]],
            array_values(array_unique(self::found($app, 'job_id', "--parent={$ids[1]}"))),
        );

        $page = $visitor->get("/queen/history/job?id={$ids[10]}");
        $this->assertSays(
            $page->text('#attempts'),
            'Dispatched',
            'for a worker',
            'The gateway is down',
            'No such state',
            'Retried by hand',
        );
        $this->assertSays($page->text('#children'), 'order:20');
        $this->assertSays($page->text('#ancestors'), 'order:1');
        $this->assertKeptSecret($app->write('storage/logs/laravel.log', ''), 'the-argument');
    }

    public function testEachFigureLeadsToAsManyAttemptsAsItCounts(): void
    {
        $app = $this->app(['QUEEN_MONITOR_QUEUE_GROUPS' => 'tenant-*']);
        self::perform(
            $app,
            'foreach ([["return"], ["return"], ["release", "return"], ["HTTP 503"], ["HTTP 402", "return"]] as $n => $steps) Order::dispatch($n, $steps)->onQueue("tenant-" . $n % 2); App\Fleet\Task::dispatch()',
            '--tries=2',
            '--queue=tenant-0,tenant-1,default',
        );
        $visitor = new Visitor($app->serve());

        foreach ([
            '',
            '/jobs',
            '/jobs?queue=database:tenant-*',
            '/jobs/class?name=App%5CHistory%5COrder',
            '/failures',
        ] as $path) {
            preg_match_all(
                '~<a [^>]*href="[^"]*(/queen/history\?[^"]*)"[^>]*>\s*(\d+)\s*</a>~',
                $visitor->get("/queen{$path}")->body,
                $links,
                PREG_SET_ORDER,
            );
            $this->assertNotEmpty($links, $path);
            foreach ($links as [, $address, $count]) {
                $this->assertCount(
                    (int) $count,
                    $visitor->get(html_entity_decode($address), Visitor::JSON)->json()['attempts'],
                    $address,
                );
            }
        }
    }

    public function testSuccessesOfChosenClassesAreLeftOutAndTheAnswerSaysSo(): void
    {
        $app = $this->app([
            'QUEEN_MONITOR_HISTORY_SAMPLE' => 'App/History/Order = 0%, Task=half',
            'QUEEN_MONITOR_HISTORY_DAYS' => '2 weeks',
            'QUEEN_MONITOR_HISTORY_MAX_MB' => '50MB',
        ]);
        self::perform($app, 'Order::dispatch(); Order::dispatch(2, ["logic"]); App\Fleet\Task::dispatch()');

        $this->assertSame(
            [
                ['App\Fleet\Task',    'processed'],
                ['App\History\Order', 'failed'],
            ],
            self::found($app, ['class', 'outcome']),
        );
        $this->assertProcessed(2, $app);
        $this->assertSays(
            $app->artisan('queen:history')->text(),
            'The successes of App\History\Order are left out.',
            '14 days',
            'within 50 MB',
        );
        $this->assertSays($app->artisan('queen:doctor')->text(), 'QUEEN_MONITOR_HISTORY_SAMPLE', 'Task=half');
    }

    public function testWithTheHistoryOffNothingIsKeptAndAFailedJobStillHasItsPage(): void
    {
        $app = self::perform($this->app(['QUEEN_MONITOR_HISTORY' => 'off']), 'Order::dispatch(1, ["logic"])');

        $this->assertSays($app->artisan('queen:history')->text(), 'QUEEN_MONITOR_HISTORY=true');
        $id = $app->json('queen:failures')['groups'][0]['samples'][0]['job_id'];
        $this->assertSays($app->artisan('queen:failures', "--job={$id}")->text(), 'No such state');
        $this->assertSame([], glob("{$app->path}/storage/{*,*/*,*/*/*}/*history*", GLOB_BRACE));
    }
}
