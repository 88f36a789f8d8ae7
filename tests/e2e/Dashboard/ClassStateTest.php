<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Counting\Jobs;

final class ClassStateTest extends DashboardTestCase
{
    public function testThePageOfAClassThatLeaksOrOnlyHangsBeginsWithThat(): void
    {
        $app = $this->app();
        $leaks = Jobs::write($app, 'Leaks', 'static $all = []; $all[] = str_repeat("x", 2 << 20);');
        $app->run("foreach (range(1, 15) as \$n) Queue::push(new {$leaks}); App\Failures\Mishap::dispatch('hold')");
        $worker = $app->start('queue:work', '--memory=512');
        $this->eventually(static fn() => is_file("{$app->path}/storage/holding"));
        $visitor = new Visitor($app->serve());
        $beginning = static fn(string $class) => $visitor->get("/queen/jobs/class?name={$class}")->text(
            '#flash + #state',
        );

        $this->assertStringStartsWith('Leaks memory App\Jobs\Leaks leaks', $beginning('App/Jobs/Leaks'));
        $this->assertMatchesRegularExpression(
            "/^Still running Job \\S+ has been running for \\d+ s \\(pid {$worker->pid} .* No attempt has ended/",
            $beginning('App/Failures/Mishap'),
        );
        $this->assertSame(['Leaks memory', 'Still running'], $visitor->get('/queen/jobs')->texts('#notable .badge'));
        $this->assertSame('unfinished', $app->json('queen:jobs')['other_classes'][0]['condition']['state']);
    }
}
