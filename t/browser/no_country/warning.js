export default {
  async 'a rule by country warns that it never fits'(tab) {
    await tab.signIn();
    await tab.region('New link').getByText('Options').click();
    await tab.click('Add a rule');
    await tab.fill({ 'Long URL': 'https://example.com/', 'Country': 'CN', 'Send to': 'https://example.com/cn' });
    await tab.click('Shorten');
    await tab.click('Correct it');
    await tab.sees('Rule 1 never fits', tab.dialog.getByRole('group', { name: 'Routing rules' }));
  },
};
