<?php

declare(strict_types=1);

namespace Tests\Bridge\History;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\History\HistoryTestCase;

/** A filter that can match nothing says so, and a search that did not look everywhere says where it stopped. */
final class MissesTest extends HistoryTestCase
{
    use InOneProcess;

    public function testASearchForTheTwentyFifthOfThirtyModelsIsToldOfTheCut(): void
    {
        $app = self::perform(
            $this->app(),
            'dispatch(new App\Tags\Carrier(array_map(App\Tags\Invoice::keyed(...), range(1, 30))))',
        );
        $visitor = new Visitor($app->serve());
        $cut = 'may have been cut from 1 attempt of App\Tags\Carrier';

        $this->assertSays($app->artisan('queen:history', 'invoice', '25')->text(), $cut);
        $this->assertSays($app->artisan('queen:tags', 'add', 'Invoice:25')->text(), $cut);
        $this->assertSays($visitor->get('/queen/history?tag=Invoice:25')->text('#attempts'), $cut);
        $this->assertSame([], $app->json('queen:history', 'invoice', '5')['notes']);
    }

    public function testAMonitoredTagWorksAsPeopleWriteItOrSaysWhyNot(): void
    {
        $app = $this->app();
        $counts = [
            'Customer:42' => 1,
            'order#4711' => 1,
            'order: 4711' => 1,
            'order 4711' => 1,
            'Code:aB3x' => 1,
            'VIP' => 0,
        ];
        array_map(static fn($tag) => $app->json('queen:tags', 'add', $tag), array_keys($counts));
        self::perform($app, '
            dispatch(new App\Tags\Carrier(App\Tags\Customer::keyed(42)));
            dispatch(new App\Tags\TaggedJob(["order:4711", "code:aB3x", "vip"]));
            dispatch(new App\Tags\TaggedJob(["code:Ab3X"]))');

        foreach ($counts as $tag => $count) {
            $this->assertCount($count, $app->json('queen:tags', 'show', $tag)['jobs'], $tag);
            $this->assertCount(1, self::found($app, 'job_id', "--tag={$tag}"), $tag);
        }
        $this->assertCount(1, $app->json('queen:tags', 'show', 'order:4711')['jobs']);
        $this->assertSays($app->artisan('queen:tags', 'show', 'VIP')->text(), 'In another case the history has: vip.');
        $this->assertSays(
            $app->artisan('queen:tags', 'add', 'tenant:9')->text(),
            'No attempt in the history has that tag.',
        );
        $this->assertSays($app->artisan('queen:tags', 'add', 'Tenant:*')->errors(), 'a * would match nothing');
        $page = (new Visitor($app->serve()))->get('/queen/tags?tag=Code:Ab3X');
        $this->assertSays($page->text('#tagged'), 'Code:Ab3X', 'This tag is not monitored.');
    }

    public function testAPageSaysWhichPartOfItsAddressItIgnores(): void
    {
        $visitor = new Visitor(
            self::perform($this->app(), 'Order::dispatch(7); Order::dispatch(8, ["logic"])')->serve(),
        );

        foreach (['jobs?', 'failed?', 'jobs/class?name=App/History/Order&'] as $page) {
            $this->assertSays(
                $visitor->get("/queen/{$page}tag=order:7", Visitor::JSON)->json()['warnings'][0],
                'ignores tag',
            );
            $link = $visitor->get("/queen/{$page}tag=order:7")->attribute('#ignored-filters a', 'href');
            $this->assertSame(
                [['order:7']],
                array_column($visitor->get($link, Visitor::JSON)->json()['attempts'], 'tags'),
            );
            $this->assertSame([], $visitor->get("/queen/{$page}tag=&window=6h")->texts('#ignored-filters'));
        }
        $this->assertSays(
            $visitor->get('/queen/history?status=failed')->text('#ignored-filters'),
            'ignores status',
            'outcome',
        );
        $this->assertSays($visitor->get('/queen/jobs?search=order+7')->text('#classes'), 'the history also finds tags');
        $this->assertSays($visitor->get('/queen/failed?class=Ordr')->text('#failed'), 'are of: App\History\Order.');
    }

    public function testEachCommandSaysWhyItsFilterMatchesNothing(): void
    {
        $app = self::perform($this->app([
            'QUEEN_MONITOR_HOSTNAME' => 'box-1',
        ]), 'Order::dispatch(8, ["No user ada@example.com"])');

        foreach ([
            'no class "Ordr". There are only: App\History\Order.' => ['history', '--class=Ordr'],
            'no queue "mial". There are only: database:default.' => ['history', '--queue=default,mial'],
            'no host "box". There are only: box-1.' => ['history', '--host=box'],
            'no release "v9"' => ['history', '--release=v9'],
            'by its whole UUID' => ['history', '0d9c1f7e'],
            'name and key together' => ['history', '8'],
            'A * stands for nothing' => ['history', '--tag=order:*'],
            'hidden before a message is kept' => ['history', '--message=ada@example.com'],
            '--tag is empty' => ['history', '--tag='],
            'counted under "Default"' => ['jobs', '--queue=Default'],
            'counted under "mial"' => ['jobs', '--queue=default,mial'],
            '--queue is empty' => ['jobs', '--queue='],
            'are from: database:default.' => ['failed', '--queue=mial'],
            'To find one by a tag' => ['failed', 'order', '8'],
            'are not searched' => ['failed', '--message=ada@example.com'],
            'must be a group' => ['failed', '--group=Order'],
            'of an earlier page' => ['failed', '--before=yesterday'],
        ] as $words => $arguments) {
            $this->assertSays($app->artisan('queen:' . array_shift($arguments), ...$arguments)->text(), $words);
        }
        $this->assertSame([], $app->json('queen:jobs', '--queue=database:default')['notes']);
    }

    public function testASearchOfFailedJobsThatRunsOutOfTimeNamesTheFirstThatItLeftOut(): void
    {
        $app = self::perform($this->app(), 'Order::dispatch(8, ["logic"])');

        $page = $app->run(
            '
            $row = (array) DB::table("failed_jobs")->first();
            DB::table("failed_jobs")->insert(array_map(fn ($id) => ["id" => $id, "uuid" => "job-{$id}"] + $row, range(2, 130)));
            $filter = QueenMonitor\Sources\FailedJobs\Filter::typed(fn ($name) => $name === "message" ? "state" : null);
            return app(QueenMonitor\Sources\FailedJobs\FailedJobs::class)->page(app(QueenMonitor\Native\Reports::class), $filter, null, 500, 0)',
        );

        $this->assertCount(100, $page['jobs']);
        $this->assertSays($page['notes'][0], 'The search stopped before job job-30, which failed at');
    }
}
