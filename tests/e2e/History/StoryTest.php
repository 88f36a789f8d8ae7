<?php

declare(strict_types=1);

namespace Tests\History;

use PHPUnit\Framework\Attributes\DataProvider;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;
use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\Testbed;

final class StoryTest extends HistoryTestCase
{
    private const CURL = '$call = curl_init("%s"); curl_setopt_array($call, [CURLOPT_PROXY => "", CURLOPT_RETURNTRANSFER => true]); curl_exec($call);';

    public function testAFailedAttemptTellsWhatItDidInOrder(): void
    {
        $app = $this->app();
        $app->write('routes/web.php', '<?php Route::get("v1/charges/{id}", fn () => response("", 503));');
        $site = $app->serve();
        $host = substr($site, strlen('http://'));
        $child = Jobs::write($app, 'Child', '');
        $curl = sprintf(self::CURL, 'http://127.0.0.1:' . Testbed::freePort() . '/ping');
        $class = Jobs::write($app, 'Charge', <<<PHP
            \\Log::warning("Charging <b>now</b>\\e[31m");
            foreach (range(1, 5) as \$n) \\DB::select('select count(*) from cache where expiration = ?', [\$n]);
            try { \\DB::select('select * from missing where id = 7'); } catch (\\Throwable) {}
            (new \\GuzzleHttp\\Client(['proxy' => '', 'http_errors' => false]))->getAsync('{$site}/v1/charges/ch_3Nk9?a=b')->wait();
            {$curl}
            \\Queue::push(new \\{$child});
            \\DB::transaction(fn () => throw new \\RuntimeException('Declined'));
            PHP);
        $app->run("Queue::push(new {$class})");
        $app->work();

        [$success, $failure] = $app->json('queen:history')['attempts'];
        $this->assertNull($success['story']);
        $events = $failure['story']['events'];
        $this->assertSame(
            [
                ['log',      1, 'ok'],
                ['query',    5, 'ok'],
                ['query',    1, 'failed'],
                ['http',     1, 'failed'],
                ['http',     1, 'failed'],
                ['dispatch', 1, 'ok'],
                ['query',    1, 'ok'],
                ['rollback', 1, 'ok'],
            ],
            array_map(static fn($event) => [$event['kind'], $event['count'], $event['state']], $events),
        );
        $this->assertSame('select * from missing where id = ?', $events[2]['text']);
        $this->assertGreaterThan(0, $events[2]['duration_ms']);
        $this->assertSame("GET {$host}/v1/charges/* answered 503", $events[3]['summary']);
        $this->assertSame([2, $success['job_id']], [$failure['http_calls'], $events[5]['job_id']]);

        $text = $app->artisan('queen:history', "--job={$failure['job_id']}")->text();
        $this->assertSays($text, 'warning: Charging <b>now</b>', '5 x select count(*)', '/ping got no answer');
        $this->assertStringNotContainsString("\e[31m", $text);
        $this->assertSays($app->artisan('queen:failures')->text(), "dispatched {$child}");
        $page = (new Visitor($site))->get("/queen/history/job?id={$failure['job_id']}");
        $this->assertCount(8, $page->texts('.waterfall li'));
        $this->assertStringContainsString('Charging <b>now</b>', $page->texts('.waterfall .what')[0]);
    }

    public static function deaths(): array
    {
        return [
            'a fatal error' => ['ini_set("memory_limit", "64M"); str_repeat("x", 1 << 30);', 'out_of_memory'],
            'a timeout' => ['sleep(30);', 'timeout'],
            'a kill' => ['posix_kill(getmypid(), SIGKILL);', 'killed'],
        ];
    }

    #[DataProvider('deaths')]
    public function testTheLastFiftyOutliveTheProcess(string $death, string $cause): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Import', 'foreach (range(1, 70) as $n) \Log::info("Row {$n}"); ' . $death);
        $app->run("Queue::push(new {$class})");
        $app->start('queue:work', '--timeout=2', '--stop-when-empty')->wait();

        $attempt = $this->eventually(static fn() => $app->json('queen:history')['attempts'][0] ?? false);
        $texts = array_values(preg_grep('/^Row/', array_column($attempt['story']['events'], 'text')));
        $this->assertSame([$cause, 'Row 70'], [$attempt['cause'], end($texts)]);
        $this->assertCount(50, $attempt['story']['events']);
        $this->assertSame(70 - count($texts), $attempt['story']['left_out']);
    }

    public function testARunningJobShowsItsProgressAndTheHostThatHangs(): void
    {
        $app = $this->app();
        $silent = stream_socket_server('tcp://127.0.0.1:0');
        $host = stream_socket_get_name($silent, false);
        $curl = sprintf(self::CURL, "http://{$host}/contacts");
        $class = Jobs::write($app, 'Sync', "\\Log::info('Page 4 of 9'); {$curl}");
        $app->run("Queue::push(new {$class})");
        $worker = $app->start('queue:work');

        $story = $this->eventually(static fn() => $app->json('queen:workers')['workers'][0]['story'] ?? false);
        $said = ['info: Page 4 of 9', "call to {$host}/contacts had not ended"];
        $this->assertSame($said, array_column($story['events'], 'summary'));
        $this->assertSays($app->artisan('queen:workers')->text(), ...$said);
        $this->assertSame($said, (new Visitor($app->serve()))->get('/queen/workers')->texts('.waterfall .what'));
        $worker->kill();
    }

    public function testEveryJobKnowsItsOrigin(): void
    {
        $app = $this->app();
        [$trace, $child] = [str_repeat('4bf92f35', 4), Jobs::write($app, 'Child', 'throw new \Exception("No");')];
        $parent = Jobs::write($app, 'Order', "\\Queue::push(new \\{$child});");
        $app->write(
            'routes/web.php',
            "<?php Route::get('orders/{order}', function () { Context::add('request_id', str('Req-81')); Queue::push(new {$parent}); return 'ok'; });",
        );
        $app->write(
            'routes/console.php',
            "<?php Artisan::command('import {file}', fn () => [Queue::push(new {$child})][1] ?? 0); Schedule::call(fn () => Queue::push(new {$child}))->name('nightly')->everyMinute();",
        );
        $header = ['http' => ['header' => "traceparent: 00-{$trace}-00f067aa0ba902b7-01"]];
        file_get_contents($app->serve() . '/orders/4711?key=1', context: stream_context_create($header));
        $app->artisan('import', 'secret.csv');
        $app->artisan('schedule:run');
        foreach (['req-81', "--trace={$trace}", '--origin=/orders'] as $search) {
            $this->assertSays($app->artisan('queen:history', $search)->text(), 'Jobs that run or wait now.', $parent);
        }
        $app->work();

        $this->assertSame(
            [
                ["job:{$parent}",             'Req-81', $trace],
                ['schedule:nightly',          null,     null],
                ['command:import',            null,     null],
                ['route:GET /orders/{order}', 'Req-81', $trace],
            ],
            array_map(array_values(...), self::found($app, 'origin')),
        );
        foreach (["--trace={$trace}", 'req-81', "00-{$trace}-00f067aa0ba902b7-01"] as $search) {
            $this->assertSame([$child, $parent], self::found($app, 'class', $search));
        }
        $this->assertSame([$parent], self::found($app, 'class', '--origin=get /orders'));
        $this->assertEqualsCanonicalizing(
            ["job:{$parent}", 'schedule:nightly', 'command:import'],
            array_column($app->json('queen:failures')['groups'][0]['origins'], 'origin'),
        );
    }

    public function testNoPlantedValueReachesAFileOfOurs(): void
    {
        [$app, $port] = [$this->app(), Testbed::freePort()];
        $class = Jobs::write($app, 'Leaky', <<<PHP
            \\Log::error('Login with password=planted01 failed', ['card' => 'planted02']);
            rescue(fn () => \\DB::table('cache')->insert(['key' => 'planted03', 'missing' => 'planted04']));
            rescue(fn () => \\Http::withOptions(['proxy' => ''])->withToken('planted05')->post('http://me:planted06@127.0.0.1:{$port}/send?key=planted07', ['planted08']));
            \\Config::set('mail.mailers.smtp', ['transport' => 'smtp', 'host' => '127.0.0.1', 'port' => {$port}, 'username' => 'me', 'password' => 'planted09']);
            rescue(fn () => \\Mail::mailer('smtp')->raw('planted10', fn (\$mail) => \$mail->to('planted11@example.com')));
            \\Log::info('Mail to planted11@example.com bounced');
            posix_kill(getmypid(), SIGKILL);
            PHP);
        $app->write(
            'app/Sealed.php',
            '<?php namespace App; class Sealed implements \Illuminate\Contracts\Queue\ShouldQueue, \Illuminate\Contracts\Queue\ShouldBeEncrypted { function handle() { \Log::info("planted12"); throw new \Exception("No"); } }',
        );
        $app->run("Queue::push(new App\\Sealed); Queue::push(new {$class})");
        $app->start('queue:work')->wait();

        $this->assertStringNotContainsString('planted', $raw = self::ourFiles($app));
        $this->assertStringContainsString('bounced', $raw);
        $stories = $this->eventually(static fn() => count($all = self::found($app, 'story')) === 2 ? $all : false);
        $this->assertSame('info: (its text is not kept)', $stories[1]['events'][0]['summary']);
        $this->assertContains(
            "POST 127.0.0.1:{$port}/send got no answer",
            array_column($stories[0]['events'], 'summary'),
        );
        $this->assertStringNotContainsString('planted', json_encode($stories) . self::ourFiles($app));
    }

    public function testAFloodOfOddLinesLeavesTheJobUnharmedAndAKindCanBeOff(): void
    {
        $app = $this->app(['QUEEN_MONITOR_EVENTS_QUERIES' => 'off']);
        $class = Jobs::write($app, 'Loud', <<<'PHP'
            $resident = fn () => (int) explode(' ', file_get_contents('/proc/self/statm'))[1] * 4096;
            for ($n = 0; $n < 100_000; $n++) { $before = $n === 1000 ? $resident() : $before ?? 0; \Log::channel("null")->info("Row {$n}"); }
            $grown = $resident() - $before;
            \DB::select('select 1');
            \Log::channel("null")->info(str_repeat('long ', 2 << 20));
            \Log::channel("null")->info("caf\xe9 \xff");
            throw new \RuntimeException($grown < 2 << 20 ? 'Flat' : "Grew by {$grown}");
            PHP);
        $app->run("Queue::push(new {$class})");
        $app->work();

        [[$message, $story]] = self::found($app, ['message', 'story']);
        $this->assertSame(['Flat', 99_952], [$message, $story['left_out']]);
        $this->assertStringEndsWith('…', $story['events'][48]['text']);
        $this->assertSame("caf\u{fffd} \u{fffd}", $story['events'][49]['text']);
        $this->assertContains('Not recorded, and so unknown: queries.', $story['notes']);
    }

    private static function ourFiles(App $app): string
    {
        $files = new RecursiveIteratorIterator(new RecursiveDirectoryIterator("{$app->path}/storage/queen-monitor"));

        return implode('', array_map(static fn($file) => $file->isFile()
            ? file_get_contents("{$file}")
            : '', [...$files]));
    }
}
