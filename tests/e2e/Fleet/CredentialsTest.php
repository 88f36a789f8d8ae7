<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\DataProvider;
use Tests\Support\Process;
use Tests\Support\Services;

/** A wrong setting is logged once with its cause, gives nothing away, and loses nothing once it is mended. */
final class CredentialsTest extends FleetTestCase
{
    #[DataProvider('fleetStores')]
    public function testAWrongAddress(string $store): void
    {
        $env = Services::storeEnv($store);
        $variable = $store === 'queen' ? 'QUEEN_URL' : 'REDIS_URL';
        $scheme = $store === 'queen' ? 'http' : 'redis';
        $host = $this->app([...$env, $variable => "{$scheme}://app:password-in-url@127.0.0.1:1"]);
        $this->runJobs(2, $host);
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, '127.0.0.1:1 cannot be reached', 'refused');
        $this->assertKeptSecret($host, 'password-in-url');

        $this->assertProcessed(4, $host->env([$variable => $env[$variable] ?? null]));
    }

    public function testAnAddressThatIsNoAddress(): void
    {
        $env = Services::storeEnv('queen');
        $host = $this->app([...$env, 'QUEEN_URL' => 'http://queen broker:6632']);
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, 'malformed', 'QUEEN_URL');

        $this->assertProcessed(2, $host->env($env));
    }

    #[DataProvider('fleetStores')]
    public function testAnUnknownCertificate(string $store): void
    {
        $proxy = new FaultProxy($store, tls: true);
        $host = $this->app([...Services::storeEnv($store), ...$proxy->env()]);
        $this->runJobs(2, $host);
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, 'certificate', 'QUEEN_MONITOR_CA_FILE');
        $this->assertSame([], $proxy->requests());

        $host->env(['QUEEN_MONITOR_CA_FILE' => 'storage/ca.pem']);
        $this->assertStringContainsString("{$host->path}/storage/ca.pem", $this->report($host)['error']);
        $host->write('storage/ca.pem', file_get_contents($proxy->caFile()));
        $this->assertProcessed(4, $host);

        // The system's authorities are wherever OpenSSL would look for them.
        $host->env(['QUEEN_MONITOR_CA_FILE' => null])->processEnv = ['SSL_CERT_FILE' => $proxy->caFile()];
        $this->runJobs(1, $host);
        $this->assertProcessed(5, $host);
    }

    public function testAWrongTokenAndAReadToken(): void
    {
        $services = $this->ownServices('a-secret-that-only-this-test-uses');
        [$token, $readOnly] = [$services->token('read-write'), $services->token('read-only')];
        $env = $services->run('start', 'postgres', 'queen');
        $host = $this->app([...$env, 'QUEEN_BEARER_TOKEN' => 'a-mistyped-token']);
        $this->runJobs(2, $host);
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, 'refused the token (401', 'QUEEN_BEARER_TOKEN');
        $this->assertKeptSecret($host, 'a-mistyped-token');

        // The broker lets a read-only token read no keys. There the main one serves.
        $host->env(['QUEEN_BEARER_TOKEN' => $token, 'QUEEN_SUPERVISOR_READ_BEARER_TOKEN' => $readOnly]);
        $this->runJobs(1, $host);
        $this->assertProcessed(5, $host);
        $this->assertKeptSecret($host, $token, $readOnly);

        $this->assertProcessed(5, $this->app([...$env, 'QUEEN_SUPERVISOR_READ_BEARER_TOKEN' => $token]));
    }

    public function testAWrongRedisPassword(): void
    {
        $env = ['QUEEN_MONITOR_STORE' => 'redis', ...$this->ownServices()->run('start', 'redis')];
        $redis = static fn(string ...$command) => Process::run(['redis-cli', '-p', $env['REDIS_PORT'], ...$command]);
        $redis('ACL', 'SETUSER', 'app', 'on', '>p@ss/word #1', '~*', '+@all', '-@dangerous');
        $host = $this->app([...$env, 'REDIS_USERNAME' => 'app', 'REDIS_PASSWORD' => 'a-mistyped-password']);
        $this->runJobs(2, $host);
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, 'refused the credentials');
        $this->assertKeptSecret($host, 'a-mistyped-password');

        $url = 'redis://app:' . rawurlencode('p@ss/word #1') . "@127.0.0.1:{$env['REDIS_PORT']}/5";
        $this->assertProcessed(4, $host->env(['REDIS_URL' => $url]));
        $this->assertMatchesRegularExpression('/Keyspace\s+db5:\S+\s*$/', $redis('INFO', 'keyspace')->output());
    }

    public function testCustomHeadersAreSentAndNotRepeatedWhenAGatewayEchoesThem(): void
    {
        $proxy = new FaultProxy('queen');
        $secrets = [
            'QUEEN_BEARER_TOKEN' => 'the-bearer-token',
            'QUEEN_MONITOR_HEADERS' => '{"X-Auth":"Key the-gateway-key"}',
        ];
        $host = $this->app([...Services::storeEnv('queen'), ...$proxy->env(), ...$secrets]);
        $proxy->play('echo');
        $this->runJobs(2, $host);
        $this->assertLoggedOnce($host, 'Key [hidden]', 'Bearer [hidden]');
        $this->assertKeptSecret($host, 'the-bearer-token', 'the-gateway-key');

        $proxy->play('none');
        $this->assertProcessed(2, $host);
        foreach ($proxy->requests() as $request) {
            $this->assertStringContainsString("\r\nx-auth: Key the-gateway-key\r\n", $request);
        }
    }
}
