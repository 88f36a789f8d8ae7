<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;

final class FormsTest extends ActingTestCase
{
    use InOneProcess;

    public function testEveryActionNeedsTheGateAPostAndTheToken(): void
    {
        $app = self::outage($this->app(), 2)->env(['APP_ENV' => 'production']);
        $gates = static fn(string $manages) => $app->write('routes/web.php', <<<PHP
            <?php
            Gate::define('viewQueenDashboard', fn (?object \$user) => true);
            Gate::define('manageQueenDashboard', fn (?object \$user) => {$manages});
            PHP)->serve();
        $posts = array_column($app->json('route:list', '--name=queen-monitor.dashboard', '--method=POST'), 'uri');
        $posts = preg_grep('~^queen/(alerts|tags)~', $posts, PREG_GREP_INVERT);
        $this->assertCount(11, $posts);
        $id = $app->json('queen:failed')['jobs'][0]['id'];

        $viewer = (new Visitor($gates('false')))->get('/queen/failed');
        $this->assertCount(2, $viewer->texts('#failed tbody tr'));
        $this->assertSame([], $viewer->texts('#failed button, #failed a[href*=arguments]'));
        $this->assertSame(403, $viewer->get("/queen/failed/arguments?id={$id}")->status);
        $manager = new Visitor($gates('true'));
        foreach ($posts as $uri) {
            $this->assertSame(419, $manager->post("/{$uri}", ['all' => 1])->status, $uri);
            $this->assertSame(405, $manager->get("/{$uri}?all=1")->status, $uri);
        }
        $viewer = (new Visitor($gates('false')))->get('/queen/failed');
        $token = $viewer->attribute('[name=_token]', 'value');
        foreach ($posts as $uri) {
            $this->assertSame(403, $viewer->post("/{$uri}", ['all' => 1, '_token' => $token])->status, $uri);
        }
        $this->assertSame([2, []], [self::failedCount($app), $app->json('queen:audit')['actions']]);
    }

    public function testOneJobASelectionAndAGroup(): void
    {
        $app = self::failing($this->app(), <<<'PHP'
            foreach (range(1, 4) as $number) Deliver::dispatch($number, '<script>alert(1)</script>');
            foreach (range(5, 7) as $number) Deliver::dispatch($number, 'Wrapped up');
            PHP);
        $ids = array_reverse(array_column($app->json('queen:failed')['jobs'], 'id'));
        $visitor = (new Visitor($app->serve()))->get('/queen/failed');
        $this->assertSays($visitor->text('#failed'), '7 failed jobs', '<script>alert(1)</script>');
        $fields = [
            '_token' => $visitor->attribute('[name=_token]', 'value'),
            'up_to' => $visitor->attribute('[name=up_to]', 'value'),
        ];
        $send = static fn(string $action, array $more) => $visitor->get(
            $visitor->post("/queen/failed/{$action}", [...$fields, ...$more])->headers['location'],
        )->text('#flash');

        $this->assertSame('No job was chosen.', $send('discard', []));
        $this->assertSame('No job was chosen.', $send('discard?class=Deliver', []));
        $this->assertSame('Retried 1 job.', $send('retry', ['only' => $ids[0], 'ids' => [$ids[1]]]));
        // It fails again, and the form that is sent a second time does not mean that failure.
        $app->work();
        $this->assertSays($send('retry', ['only' => $ids[0]]), 'no longer among the failed');
        $this->assertSame('Discarded 2 jobs.', $send('discard', ['ids' => [$ids[1], $ids[2]]]));
        $this->assertSame(
            'Retried 1 job.',
            $visitor->get("/queen/failures/job?id={$ids[3]}")->submit('#retry-job')->text('#flash'),
        );

        $visitor->get('/queen/failures?exception=LogicException');
        $visitor->get($visitor->attribute('.to-failed', 'href'))->get($visitor->attribute('#retry-all', 'href'));
        $this->assertSame('Retry 3 failed jobs', $visitor->text('#sweep button'));
        $page = '/queen/actions/action?id=' . trim(explode('/', $visitor->submit('#sweep')->text('.above'))[1]);
        $this->eventually(fn() => $this->assertSame('Done 3', $visitor->get($page)->text('#action h2')));

        $this->assertSame([4, 5, 6, 7], self::ran($app));
        $this->assertSame(['3', '1', '2', '1'], $visitor->get('/queen/actions')->texts('[data-label="How many"]'));
    }
}
